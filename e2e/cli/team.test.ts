import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cliDriver, cliWithTeam } from '../kit/cli-driver';
import { connect, serve } from '../kit/clients/web';
import { CLI } from '../kit/paths';
import { PAIR } from '../kit/samples/delegating-pair';
import { startModel } from '../kit/scripted-model';

const WITH_SECRET = `version: 1
name: T
lead: a
agents:
  - id: a
    skill_settings:
      web_search: { api_key: hunter2 }
`;

test('the built file runs by itself', async () => {
  const { code, stdout } = await cliDriver().launch(CLI, ['--version']).ended;
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
});

test('validate passes a good file, and does not add it to the app’s teams', async () => {
  const cli = await cliWithTeam(() => undefined);
  expect(await cli.muster('validate', 'team.yaml')).toEqual({
    code: 0,
    stdout: 'team.yaml is valid: 2 agents, 1 edge.\n',
    stderr: '',
  });
  const api = await connect(await serve(cli));
  expect(await api.call('team.list', {})).not.toContainEqual(expect.objectContaining({ name: 'Test team' }));
});

test('validate only warns of an unknown key and of a server that is down', async () => {
  const gone = await startModel(() => undefined);
  const { muster } = await cliWithTeam(() => undefined, {
    ...PAIR,
    model: { name: 'm', base_url: gone.url },
    limit: {},
  });
  await gone.close();
  const { code, stderr } = await muster('validate', 'team.yaml');
  expect(code).toBe(0);
  expect(stderr).toMatch(/^team.yaml:\d+: warning: Unknown key "limit".* "limits"\?$/m);
  expect(stderr).toMatch(new RegExp(`^team.yaml: warning: .*${gone.port}`, 'm'));
});

test.each([
  ['broken', `${WITH_SECRET}edges:\n  - { from: a, to: b }\n`, 't.yaml:9: Unknown agent "b"'],
  [
    'leaderless',
    'version: 1\nname: T\nlead: pm\nagents: [{ id: a }]\n',
    't.yaml:3: The lead "pm" is not one',
  ],
  ['blocked', WITH_SECRET, 't.yaml:7: "api_key" holds a secret'],
])('validate and run exit 2 on a %s file, with line and cause', async (_, text, cause) => {
  const { muster, json, write } = cliDriver();
  write('t.yaml', text);
  expect(await muster('validate', 't.yaml')).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
  expect(await json('run', 't.yaml', 'Go.')).toMatchObject({
    code: 2,
    value: { run_id: null, status: 'failed', error: { message: expect.stringContaining(cause) } },
  });
});

test('export writes the same team as YAML and JSON, without its secret', async () => {
  const { muster, write, folder } = cliDriver();
  write('t.yaml', WITH_SECRET);

  const { stdout } = await muster('export', 't.yaml', '--format', 'yaml');
  expect(await muster('export', 't.yaml', '--out', 't.json')).toMatchObject({ code: 0, stdout: '' });

  expect(parse(stdout).agents).toEqual([
    { id: 'a', skill_settings: { web_search: { api_key: '${secret:API_KEY}' } } },
  ]);
  expect(JSON.parse(readFileSync(join(folder, 't.json'), 'utf8'))).toEqual(parse(stdout));
  expect((await muster('export', 't.json')).stdout).toBe(stdout);
  expect((await muster('export', 't.yaml', '--out', './t.yaml')).code).toBe(2);
  expect(readFileSync(join(folder, 't.yaml'), 'utf8')).toBe(WITH_SECRET);
});
