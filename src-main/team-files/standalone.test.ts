import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import type { Team } from '../protocol/team/team';
import { hermesConfig } from './export/hermes';
import { readStandalone } from './standalone';

const CONFIG = `agent:
  name: Coder
llm_provider:
  default: ollama
  ollama: { model: small, api_base: 'http://127.0.0.1:1' }
collaboration:
  agent_id: coder
  host: 0.0.0.0
  port: 8003
  registry_url: http://localhost:8000
`;

async function read(text: string) {
  const top = mkdtempSync(join(tmpdir(), 'muster-'));
  onTestFinished(() => rmSync(top, { recursive: true }));
  mkdirSync(join(top, 'folder'));
  writeFileSync(join(top, 'folder', 'config.yml'), text);
  const { path: _path, ...rest } = await readStandalone(join(top, 'folder'));
  return rest;
}

test('a config reads the same however it was saved or typed', async () => {
  const clean = await read(CONFIG);
  expect(clean).toMatchObject({
    agent: { id: 'coder', name: 'Coder', reach: 'registry', model: { provider: 'ollama', name: 'small' } },
    own: { host: '0.0.0.0', port: 8003 },
    registry: { host: 'localhost', port: 8000, hosted: false },
    notes: [],
  });
  for (const text of [
    `\ufeff${CONFIG.replaceAll('\n', '\r\n')}`,
    CONFIG.replace('collaboration', 'Collaboration').replace('port: 8003', 'PORT: "8003"'),
    CONFIG.replace('http://localhost:8000', 'LOCALHOST:8000/'),
    CONFIG.replace('http://localhost:8000', 'tcp://localhost'),
  ])
    expect(await read(text)).toEqual(clean);
});

test('an agent that is told of no registry hosts one on its own port', async () => {
  const alone = { host: '0.0.0.0', port: 8003, hosted: true };
  expect((await read(CONFIG.replace(/ {2}registry_url.*\n/, ''))).registry).toEqual(alone);
  expect((await read(`${CONFIG}  enabled: false\n`)).registry).toEqual(alone);
});

test.each([
  ['port: 8003', 'port: 70000', '"collaboration.port" must be from 1 to 65535'],
  ['host: 0.0.0.0', 'host: a b', '"collaboration.host" must be a host name'],
  ['http://localhost:8000', 'http://:x', '"collaboration.registry_url" must be like'],
  ['agent_id: coder', 'agent_id: User', 'is reserved for the user'],
  ...['team: inner.team.yaml', 'stands_for: notary@Office', 'a2a: { url: "http://127.0.0.1:1" }'].map(
    (key) => ['agent:', `muster: { agent: { ${key} } }\nagent:`, 'cannot run by itself'],
  ),
  [CONFIG, 'version: 1\nname: A team\n', "is no agent's config"],
])('%s → %s is refused by name', async (from, to, message) => {
  await expect(read(CONFIG.replace(from, to))).rejects.toThrow(message);
});

test("an exported lead brings its team's edges, and keeps its model's settings", async () => {
  const team: Team = {
    version: 1,
    name: 'Pair',
    lead: 'writer',
    model: { name: 'small', concurrency: 3 },
    agents: [
      { id: 'writer' },
      { id: 'critic', model: { tool_mode: 'constrained' }, skills: ['read_document'] },
    ],
    edges: [{ from: 'writer', to: 'critic', kind: 'review' }],
  };
  const [writer, critic] = await Promise.all(
    team.agents.map((one) => read(stringify(hermesConfig(team, one)))),
  );
  expect(writer).toMatchObject({ edges: team.edges, registry: { hosted: true }, notes: [] });
  expect(writer.agent.model).toMatchObject({ name: 'small', concurrency: 3 });
  expect(critic.agent).toMatchObject({
    model: { name: 'small', tool_mode: 'constrained' },
    skills: ['read_document'],
  });
  const asking = hermesConfig({ ...team, inputs: { topic: null } }, team.agents[0]!);
  expect((await read(stringify(asking))).notes).toEqual([expect.stringContaining('as written: {topic}')]);
});
