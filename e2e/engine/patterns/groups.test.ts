import { expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { ask, call, callThenAnswer, hang } from '../../kit/scripted-model';

test('subscribers hear a broadcast, and notes are shared', async () => {
  const agents = [
    { id: 'pm', abilities: ['broadcast', 'notes'] },
    { id: 'a', subscribes: ['news'], abilities: ['notes'] },
    { id: 'b', subscribes: ['sport'] },
  ];
  const team = await startTeam({ agents, edges: ['pm>a', 'pm>b'] }, (request) => {
    if (request.agent !== 'pm') return callThenAnswer(request, call('read_notes'));
    const rounds = [
      [
        call('broadcast', { topic: 'News', message: 'Deadline moved' }),
        call('write_note', { key: 'plan', text: 'Step one' }),
      ],
      [],
      [ask('a', 'Go'), ask('b', 'Go')],
    ];
    return rounds[request.results.length] ?? JSON.stringify(request.results);
  });
  const run = await team.run();
  const [told, , fromA, fromB] = JSON.parse(run.answer!).map((text: string) => JSON.parse(text));
  expect(told).toEqual({ told: ['a'] });
  expect(team.callsOf('a')[0]!.prompt).toContain('Deadline moved');
  expect(team.callsOf('b')[0]!.prompt).not.toContain('Deadline moved');
  expect(JSON.parse(fromA.response)).toEqual({ notes: { plan: 'Step one' } });
  expect(JSON.parse(fromB.response)).toMatchObject({ error: 'invalid_call' });
  expect(run.state.notes.get('plan')).toMatchObject({ agent_id: 'pm', text: 'Step one' });
});

test('a vote follows its rules for quorum, ties and silence, and the tally is in the trace', async () => {
  const agents = [{ id: 'chair', abilities: ['vote'] }, 'a', 'b', 'c', 'mute'];
  const team = await startTeam(
    { agents, edges: ['a', 'b', 'c', 'mute'].map((id) => `chair>${id}`) },
    (request) => {
      if (request.agent === 'chair')
        return callThenAnswer(
          request,
          call('call_vote', { question: 'Which?', options: ['Tea', 'Coffee'], ...JSON.parse(request.task) }),
        );
      return { a: 'Tea, for calm.', b: 'coffee', c: 'Coffee. It works.' }[request.agent] ?? hang(request);
    },
  );
  await team.api.call('team.activate', { path: team.path });
  const vote = async (rules: object) => {
    const run = await team.run(JSON.stringify(rules));
    expect(run.state.votes.map(({ tally }) => tally)).toEqual([JSON.parse(run.answer!)]);
    return run.state.votes[0]!.tally;
  };
  expect(await vote({ voters: ['a', 'B', 'c', 'b'] })).toMatchObject({
    outcome: 'decided',
    winner: 'Coffee',
    counts: [{ votes: 1 }, { votes: 2 }],
  });
  expect(await vote({ voters: ['a', 'b'] })).toMatchObject({ outcome: 'tie', winner: null });
  expect(await vote({ voters: ['a', 'b'], on_tie: 'first_option' })).toMatchObject({ winner: 'Tea' });
  expect(await vote({ voters: ['mute'], deadline_seconds: 0.3, on_silence: 'first_option' })).toMatchObject({
    outcome: 'no_quorum',
    counts: [{ votes: 1 }, { votes: 0 }],
    ballots: [{ agent_id: 'mute', choice: null }],
  });
});
