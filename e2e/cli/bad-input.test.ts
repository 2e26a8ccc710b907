import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';
import { startTeam } from '../kit/engine-driver';
import { ROOT } from '../kit/paths';
import { call } from '../kit/scripted-model';
import { tempFolder } from '../kit/temporary';

const WRITER = { lead: 'a', agents: [{ id: 'a', skills: ['write_file'] }] };
const writing = () =>
  cliWithTeam(({ results }) => results[0] ?? [call('write_file', { path: 'a.txt', content: 'A' })], WRITER);

test('a typo in --allow is refused before anything runs, and another letter case is no typo', async () => {
  const { muster, json, model } = await writing();
  const refusal = { code: 2, stderr: expect.stringMatching(/no skill "wirte_file".*"write_file"/) };
  expect(await muster('run', 'team.yaml', 'Go.', '--allow', 'wirte_file')).toMatchObject(refusal);
  expect(model.calls).toEqual([]);
  const { run_id } = (await json('run', 'team.yaml', 'Go.')).value;
  expect(await muster('resume', run_id, '--allow', 'wirte_file')).toMatchObject(refusal);
  expect((await muster('resume', run_id, '--allow', 'Write_File')).code).toBe(0);
});

test("an MCP server's tool is allowed by its own name or the server's", async () => {
  const folder = tempFolder();
  const server = join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
  const team = await startTeam(
    {
      agents: [{ id: 'a', skills: ['files'] }],
      mcp_servers: { files: { command: process.execPath, args: [server, folder] } },
    },
    ({ task, results }) => results[0] ?? [call('create_directory', { path: join(folder, task) })],
  );
  await team.api.call('team.activate', { path: team.path });
  for (const name of ['create_directory', 'files'])
    expect((await team.run(name, { allow: [name] })).answer).toContain('created');
  await expect(team.start('Go', { allow: ['create_dir'] })).rejects.toThrow('no skill "create_dir"');
});

test('an empty prompt is refused in one plain sentence', async () => {
  const { code, value } = await (await writing()).json('run', 'team.yaml', ' ');
  expect([code, value.error.message]).toEqual([2, 'The message is empty.']);
});

test('so is any other input that a command cannot take', async () => {
  const { engine } = await startTeam({ agents: ['pm'] }, () => 'Hi');
  for (const [name, input, message] of [
    ['run.get', {}, '"run_id" is missing.'],
    ['run.list', { limit: 'ten' }, '"limit" must be a number.'],
    ['run.delete', { which: 5 }, '"which" has none of the forms that it may take.'],
    ['run.get', null, "A command's input must be a set of keys and values."],
  ] as const)
    expect(await engine.invoke(name, input)).toMatchObject({ problem: { code: 'bad_input', message } });
});
