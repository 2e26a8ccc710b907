import { expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { ask, call, callThenAnswer, hang } from '../../kit/scripted-model';

const agents = [
  { id: 'pm', reach: 'registry', description: 'Translates plans into French tasks.' },
  { id: 'linguist', description: 'Translates text into French and German.', payment_address: '0xabc' },
  { id: 'archivist', description: 'Looks through folders.', skills: ['list_files'] },
  { id: 'chef', description: 'Writes recipes.' },
];
const search = (capability_name: string, more = {}) =>
  call('search_for_agents', { capability_name, ...more });

test('a search matches words without an embedding model, and an exact skill name first', async () => {
  const team = await startTeam({ agents }, (request) => callThenAnswer(request, search(request.task)));
  expect(JSON.parse((await team.run('someone for translating French')).answer!)).toMatchObject({
    method: 'lexical',
    agent_ids: ['linguist'],
    agents: [{ payment_address: '0xabc', score: 1 }],
  });
  expect(JSON.parse((await team.run('list_files')).answer!)).toMatchObject({
    method: 'exact',
    agent_ids: ['archivist'],
  });
});

test('it ranks by meaning with one, within a limit and a threshold, and says when it had to fall back', async () => {
  const embed = (text: string) =>
    /dinner|recipes/.test(text) ? [1, 0] : /German/.test(text) ? [0.6, 0.8] : [0, 1];
  const models = { scripted: ['completion', 'tools'], embedder: ['embedding'] };
  const team = await startTeam(
    { agents, model: { embedding: 'embedder' } },
    (request) => callThenAnswer(request, search('dinner', JSON.parse(request.task))),
    { embed, models },
  );
  const found = async (options: object) => JSON.parse((await team.run(JSON.stringify(options))).answer!);
  expect(await found({})).toMatchObject({
    method: 'semantic',
    agents: [
      { agent_id: 'chef', score: 1 },
      { agent_id: 'linguist', score: 0.6 },
    ],
  });
  expect((await found({ limit: 1 })).agent_ids).toEqual(['chef']);
  expect((await found({ similarity_threshold: 0.7 })).agent_ids).toEqual(['chef']);
  team.writeTeam({ agents, model: { embedding: 'absent' } });
  expect(await found({})).toMatchObject({ method: 'lexical', note: expect.stringContaining('"absent"') });
});

test('it leaves out the caller, the chain, and an agent that just timed out', async () => {
  const experts = ['pm', 'middle', 'slow', 'free'].map((id) => ({
    id,
    reach: 'registry',
    description: 'Knows tax law.',
  }));
  const team = await startTeam({ agents: experts }, (request) => {
    if (request.agent === 'slow') return hang(request);
    if (request.agent === 'pm') return callThenAnswer(request, ask('middle', 'Find help'));
    return (
      [[ask('slow', 'Hurry', { timeout: 0.2 })], [search('tax law')]][request.results.length] ??
      request.results[1]
    );
  });
  await team.api.call('team.activate', { path: team.path });
  await team.pidOf('slow');
  const run = await team.run();
  expect(JSON.parse(JSON.parse(run.answer!).response).agent_ids).toEqual(['free']);
});

test('an agent finds, and can ask, an agent that was added in mid-run', async () => {
  const team = await startTeam({ agents: agents.slice(0, 1) }, ({ agent, results }) => {
    if (agent === 'chef') return 'Soup';
    if (results.length === 0) team.writeTeam({ agents });
    if (results.length === 0) return [search('recipes')];
    return results.length === 1 ? [ask(JSON.parse(results[0]!).agent_ids[0], 'Cook')] : results[1];
  });
  expect(JSON.parse((await team.run()).answer!)).toMatchObject({ success: true, response: 'Soup' });
});

test('the registry lists each process, and has the same search', async () => {
  const team = await startTeam({ agents }, () => undefined);
  await team.api.call('team.activate', { path: team.path });
  const found = await team.api.call('registry.search', { team_path: team.path, capability_name: 'recipe' });
  expect(found.agents.map(({ agent_id }) => agent_id)).toEqual(['chef']);
  const entries = await team.registry();
  expect(new Set(entries.map(({ pid }) => pid)).size).toBe(4);
  expect(entries[2]).toMatchObject({
    agent_id: 'archivist',
    status: 'online',
    load: 0,
    address: expect.stringMatching(/^tcp:\/\/127\.0\.0\.1:\d+\/archivist$/),
    capabilities: [{ name: 'archivist' }, { name: 'list_files' }],
  });
});

test('a query gets capabilities, a status or a note, with no model call', async () => {
  const lead = `export default { name: 'lead', description: '.', effect: 'read', parameters: { type: 'object' }, async execute(_, context) {
    await context.writeNote('plan', 'Go north');
    const query = async (query) => (await context.sendAndWait({ receiver_id: 'a', performative: 'QUERY_REF', content: { query } })).content.result;
    return [await query('capabilities'), await query('status'), await query('note: plan')];
  } };`;
  const agents = [
    { id: 'pm', coordinator: 'lead', abilities: ['notes'] },
    { id: 'a', skills: ['list_files'], abilities: ['notes'] },
  ];
  const team = await startTeam({ agents, edges: ['pm>a'] }, () => undefined, {
    files: { 'skills/lead.js': lead },
  });
  expect(JSON.parse((await team.run()).answer!)).toMatchObject([
    [{ name: 'list_files' }],
    'online',
    'Go north',
  ]);
});

test('a search waits for an agent that is being restarted', async () => {
  const team = await startTeam({ agents }, () => undefined);
  await team.api.call('team.activate', { path: team.path });
  const pid = await team.pidOf('chef');
  await Promise.all(agents.map(({ id }) => team.pidOf(id)));
  process.kill(pid, 'SIGKILL');
  await expect.poll(async () => (await team.registry()).at(-1)!.restarts).toBe(1);
  const found = await team.api.call('registry.search', { team_path: team.path, capability_name: 'recipe' });
  expect(found.agents.map(({ agent_id }) => agent_id)).toEqual(['chef']);
});
