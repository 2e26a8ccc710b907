import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Finding } from '../../src-main/protocol/views/doctor';
import { cliDriver, cliWithTeam } from '../kit/cli-driver';
import { CLI, ROOT } from '../kit/paths';
import { startModel } from '../kit/scripted-model';

const FILE_SERVER = join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

const statuses = (checks: Finding[]) => checks.map(({ link, status }) => `${link} ${status}`);

test('every link is tested, the call through a real agent, and no run is left behind', async () => {
  const models = { chat: ['completion', 'tools'], vectors: ['embedding'] };
  const model = await startModel(() => 'Hello', { models, embed: () => [1, 2, 3] });
  onTestFinished(() => model.close());
  const { json, write } = cliDriver();
  const team = {
    version: 1,
    name: 'Sound',
    lead: 'a',
    model: { base_url: `127.0.0.1:${model.port}/v1/`, embedding: 'vectors' },
    mcp_servers: { files: { command: process.execPath, args: [FILE_SERVER, '.'] } },
    agents: [{ id: 'a', skills: ['list_files'] }],
  };
  write('team.json', JSON.stringify(team));
  const { code, value } = await json('doctor', 'team.json');
  const sound = 'data_folder journal bus agent model_server model call embedding team skills mcp'.split(' ');
  expect(statuses(value.checks)).toEqual(expect.arrayContaining(sound.map((link) => `${link} ok`)));
  expect([code, value.ok]).toEqual([0, true]);
  expect(model.calls).toMatchObject([{ agent: 'probe', tools: ['ask_user'] }]);
  expect((await json('runs')).value).toEqual([]);
});

test('each fault is named once, with its mend, and no secret', async () => {
  const stopped = await startModel(() => undefined);
  await stopped.close();
  const key = 'key-0123456789';
  const { launch, folder, write } = await cliWithTeam(
    () => (response) => response.writeHead(401).end(`{"error":"${key} may list models, but not call them"}`),
    {
      lead: 'a',
      mcp_servers: { gone: { command: 'no-such-program' } },
      agents: [
        { id: 'a', skills: ['broken'], model: { api_key: '${env:MODEL_KEY}' } },
        { id: 'b', model: { name: 'llama3:8b' } },
        { id: 'c', model: { base_url: stopped.url } },
      ],
      edges: ['b', 'c'].map((to) => ({ from: 'a', to })),
    },
  );
  mkdirSync(join(folder, 'skills'));
  write('skills/broken.ts', 'export default {');
  const env = { MODEL_KEY: key, MUSTER_PYTHON: 'no-such-python' };
  const { code, stdout } = await launch(process.execPath, [CLI, 'doctor', 'team.yaml'], env).ended;
  expect(code).toBe(1);
  expect(stdout).toMatch(/FAILED +A short call .*HTTP 401: \[secret\].*\n +It wants a valid API key/);
  expect(stdout).toMatch(
    /FAILED +Model .*llama3:8b.*\n.*\n +Run: ollama pull llama3:8b\nskipped +A short call/,
  );
  expect(stdout).toMatch(/FAILED +Model server .*not answering[^]*Run: ollama serve/);
  expect(stdout).toMatch(/warning +Python .*no-such-python.*\n.*MUSTER_PYTHON/);
  expect(stdout).toMatch(/FAILED +Team’s skills .*broken\.ts/);
  expect(stdout).toMatch(/FAILED +MCP server .*no-such-program/);
  expect(stdout).toContain('5 checks failed');
});

test('a journal or a data folder that cannot be opened is a finding, and is left as it is', async () => {
  const { json, home, launch, folder, write } = cliDriver();
  mkdirSync(home);
  const junk = 'This is no database. '.repeat(100);
  writeFileSync(join(home, 'journal.sqlite'), junk);
  const { code, value } = await json('doctor');
  expect([code, statuses(value.checks)]).toEqual([1, ['journal failed']]);
  expect(readFileSync(join(home, 'journal.sqlite'), 'utf8')).toBe(junk);

  write('a-file', '');
  const { stdout } = await launch(process.execPath, [CLI, 'doctor'], { MUSTER_HOME: join(folder, 'a-file') })
    .ended;
  expect(stdout).toMatch(/FAILED +Data folder .*\n +Set MUSTER_HOME/);
});
