import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BUILT_IN } from '../../skills';
import { Hub } from '../../src-main/bus/local';
import { ownAccess } from '../../src-main/engine/agents/agent-setup';
import { BUILT_IN_NAMES } from '../../src-main/protocol/team/skill';
import { startTeam } from '../kit/engine-driver';
import { ask, call, callThenAnswer } from '../kit/scripted-model';

const KEYS = { SEARCH_KEY: 'key-of-the-search', SERVER_KEY: 'key-of-the-server' };
const SERVER = join(
  import.meta.dirname,
  '../../node_modules/@modelcontextprotocol/server-everything/dist/index.js',
);

test('an agent is sent only its own secrets, and its model reads none that a skill comes across', async () => {
  for (const [name, value] of Object.entries(KEYS)) vi.stubEnv(name, value);
  const sent = new Map<string, string>();
  const { admit } = Hub.prototype;
  const spy = vi.spyOn(Hub.prototype, 'admit').mockImplementation(function (this: Hub, ...given) {
    const peer = admit.apply(this, given);
    const send = peer.send.bind(peer);
    peer.send = (frame) => {
      const id = frame.type === 'task' ? frame.brief.agent.id : frame.type === 'configure' && frame.agent.id;
      if (id) sent.set(id, (sent.get(id) ?? '') + JSON.stringify(frame));
      return send(frame);
    };
    return peer;
  });
  onTestFinished(() => {
    spy.mockRestore();
    vi.unstubAllEnvs();
  });
  const team = await startTeam(
    {
      agents: [
        { id: 'pm', skills: ['read_document'] },
        {
          id: 'searcher',
          skills: ['web_search'],
          skill_settings: { web_search: { api_key: '${env:SEARCH_KEY}' } },
        },
        { id: 'clerk', skills: ['tools.echo'] },
      ],
      edges: ['pm>searcher', 'pm>clerk'],
      mcp_servers: {
        tools: { command: process.execPath, args: [SERVER], env: { KEY: '${env:SERVER_KEY}' } },
      },
    },
    ({ agent, results }) => {
      if (results.length > 0 || agent === 'searcher') return results.join() || 'Nothing';
      if (agent === 'clerk') return [call('tools.echo', { message: 'Hello' })];
      return [call('read_document', { path: 'keys.txt' }), ask('searcher', 'Look'), ask('clerk', 'Echo')];
    },
    { files: { 'work/keys.txt': Object.values(KEYS).join(' and ') } },
  );

  expect((await team.run()).answer).toMatch(/\[secret\] and \[secret\].*Echo: Hello/);
  expect(JSON.stringify(team.model.calls.map(({ body }) => body))).not.toContain('key-of-the');
  const keysOf = (id: string) => Object.values(KEYS).filter((key) => sent.get(id)!.includes(key));
  expect(['pm', 'searcher', 'clerk'].map(keysOf)).toEqual([[], [KEYS.SEARCH_KEY], [KEYS.SERVER_KEY]]);
});

test('no secret in what a user adds to a run is stored, whichever host takes it', async () => {
  for (const [name, value] of Object.entries(KEYS)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const pm = {
    id: 'pm',
    abilities: ['ask_user'],
    skill_settings: { web_search: { api_key: '${env:SEARCH_KEY}' } },
  };
  const team = await startTeam({ agents: [pm], model: { api_key: '${env:SERVER_KEY}' } }, (request) =>
    callThenAnswer(request, call('ask_user', { question: 'Which keys?' })),
  );
  const run_id = await team.start();
  await expect.poll(async () => (await team.state(run_id)).openQuestions()).toHaveLength(1);
  const [question] = (await team.state(run_id)).openQuestions();
  const text = Object.values(KEYS).join(' and ');

  // Each comes from a host that has never run the team: to its owner, to the run with no owner, and to a fork.
  await (await team.openHost()).api.call('run.interject', { run_id, text });
  await team.engine.close();
  await (await team.openHost()).api.call('run.answer', { run_id, request_id: question.id, text });
  const host = await team.openHost();
  const fork = await host.api.call('run.fork', { run_id, seq: 2, intervention: { action: 'send', text } });

  expect(JSON.stringify(await host.events(run_id)).split('[secret] and [secret]')).toHaveLength(3);
  expect(JSON.stringify(await host.events(fork.run_id))).toContain('[secret] and [secret]');
  await host.engine.close();
  const journal = readdirSync(team.home).filter((name) => name.startsWith('journal.sqlite'));
  expect(journal).not.toEqual([]);
  for (const name of journal) expect(readFileSync(join(team.home, name)).includes('key-of-the')).toBe(false);
});

test.each([
  [[], []],
  [['write_file', 'a'], ['a']],
  [['b.search'], ['b']],
  [['search'], ['a', 'b']],
])('an agent with the skills %j gets the servers %j', (skills, servers) => {
  const access: any = { setup: { mcp_servers: { a: {}, b: {} } }, unavailable: {}, secrets: [] };
  expect(Object.keys(ownAccess({ id: 'x', skills }, access).setup.mcp_servers)).toEqual(servers);
});

test('the list of built-in names is complete', () => {
  expect(BUILT_IN_NAMES).toEqual(BUILT_IN.map(({ name }) => name));
});
