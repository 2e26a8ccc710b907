// The engine's rules, with the test playing every agent, so that thousands of runs take seconds.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectEveryRequestEndedOnce } from '../../../../e2e/kit/events';
import { begin, rulesDriver } from '../../../../e2e/kit/rules-driver';
import { IDS, randomEdges } from '../../../../e2e/kit/samples/random-team';
import { failure, inform, refusal } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import { openSteps } from '../../../domain/run/task';
import { needsPerson } from './clock';
import { vetRequest } from './settle';

const ACTS = [
  'ask',
  'ask',
  'ask',
  'handoff',
  'approve',
  'revise',
  'fail',
  'refuse',
  'die',
  'wait',
  'offline',
  'stop',
] as const;
const moves = fc.array(
  fc.record({ act: fc.constantFrom(...ACTS), task: fc.nat(), to: fc.constantFrom(...IDS) }),
  { minLength: 5, maxLength: 40 },
);

function play(edges: object[], script: typeof moves extends fc.Arbitrary<infer Moves> ? Moves : never) {
  const { run, state, ask, reply, pass, atWork, finish } = begin({ agents: IDS, edges: edges as never });
  for (const { act, task: pick, to } of script) {
    const task = atWork()[pick % atWork().length];
    if (!task) break;
    const cause = problem('task_failed', 'It went wrong.');
    if (act === 'ask') ask(task, to, 'delegate', 100);
    if (act === 'handoff' && !vetRequest(state, task, to, 'handoff')) ask(task, to, 'handoff');
    if (act === 'approve' || act === 'revise') reply(task, inform(act));
    if (act === 'fail' || act === 'refuse') reply(task, act === 'fail' ? failure(cause) : refusal(cause));
    if (act === 'die')
      run.record({ type: 'agent_died', agent_id: task.agentId, reason: '', task_ids: [task.id] });
    if (act === 'wait' || act === 'offline') pass(pick % 700, act === 'wait');
    if (act === 'stop' && pick % 4 === 0)
      run.record({ type: 'run_stopping', status: 'cancelled', error: problem('cancelled', 'Stop.') });
  }
  return finish();
}

test('whatever the team and whatever goes wrong, every request ends exactly once', () => {
  fc.assert(
    fc.property(randomEdges, moves, (edges, script) => expectEveryRequestEndedOnce(play(edges, script))),
    { seed: 1, numRuns: 1500 },
  );
});

test('and so it does when the rules take over from any prefix of the journal', () => {
  fc.assert(
    fc.property(randomEdges, moves, (edges, script) => {
      const events = play(edges, script);
      for (let length = 2; length < Math.min(events.length, 60); length++) {
        const { run, state, finish } = rulesDriver(events.slice(0, length));
        run.revisit(state.tasks.values());
        expectEveryRequestEndedOnce(finish());
      }
    }),
    { seed: 2, numRuns: 150 },
  );
});

describe('deadlines', () => {
  const CHAIN = { agents: ['a', 'b', { id: 'c', abilities: ['ask_user'] }], edges: ['a>b', 'b>c'] };

  test('a request times out after ten minutes of work, and stays open', () => {
    const { root, ask, pass } = begin(CHAIN);
    const request = ask(root, 'b');
    pass(599);
    expect(request.timedOut).toBe(false);
    pass(2);
    expect([request.timedOut, request.reply]).toEqual([true, undefined]);
  });

  test('a wait for a model slot counts for nobody up the chain', () => {
    const { run, root, state, ask, pass } = begin(CHAIN);
    const middle = ask(root, 'b');
    const last = ask(middle, 'c');
    run.record({ type: 'step_queued', task_id: last.id, step_id: 'm0' });
    pass(100_000);
    expect([middle.timedOut, last.timedOut, state.finished, needsPerson(state)]).toEqual([
      false,
      false,
      undefined,
      false,
    ]);
    expect(openSteps(last)).toHaveLength(1);
  });

  test('a dead agent waits for no slot, so its task does not wait for ever', () => {
    const { run, root, ask, pass } = begin(CHAIN);
    const request = ask(root, 'b');
    run.record({ type: 'step_queued', task_id: request.id, step_id: 'm0' });
    run.record({ type: 'agent_died', agent_id: 'b', reason: '', task_ids: [request.id] });
    pass(601, false);
    expect(request.reply?.content.problem).toMatchObject({ code: 'agent_gone' });
  });

  test('a lead that has worked for long is not given up while it restarts', () => {
    const { root, pass } = begin(CHAIN);
    pass(900);
    pass(1, false);
    expect(root.reply).toBeUndefined();
    pass(600, false);
    expect(root.reply?.content.problem).toMatchObject({ code: 'agent_gone' });
  });

  test('the backup of a stage that ran out of time gets time of its own', () => {
    const { root, state, reply, pass, atWork } = begin({
      agents: ['a', 'b', 'c'],
      edges: ['a>b:next', 'b>c:backup'],
    });
    reply(root, inform('Draft'));
    pass(601);
    pass(599);
    expect(atWork().map(({ agentId }) => agentId)).toEqual(['c']);
    reply(atWork()[0]!, inform('Saved'));
    expect(state.finished?.answer).toBe('Saved');
  });

  test('a wait for a person does not count, but work beside it does', () => {
    const { root, state, ask, pass } = begin(CHAIN);
    const middle = ask(root, 'b', 'delegate', 600);
    const asking = ask(middle, 'c');
    ask(asking, 'user', 'question');
    pass(100_000);
    expect([middle.timedOut, state.finished, needsPerson(state)]).toEqual([false, undefined, true]);
    ask(middle, 'c', 'delegate', 5000);
    pass(601);
    expect([middle.timedOut, asking.timedOut, needsPerson(state)]).toEqual([true, false, false]);
  });
});

test.each(['its own', "a teammate's"])(
  'after %s write, a dead agent carries on, since its backup would write again',
  (whose) => {
    const { run, root, ask, reply, atWork } = begin({
      agents: ['a', 'b', 'c'],
      edges: ['a>b:backup', 'a>c'],
    });
    const writer = whose === 'its own' ? root : ask(root, 'c');
    const step = { task_id: writer.id, step_id: 'm0.0' };
    run.record({ type: 'effect_started', ...step, effect: 'write' });
    run.record({ type: 'step_finished', ...step, outcome: { kind: 'result', result: 'Sent' } });
    if (writer !== root) reply(writer, inform('Sent'));
    run.record({ type: 'agent_died', agent_id: 'a', reason: '', task_ids: [root.id] });
    expect(atWork().map(({ agentId }) => agentId)).toEqual(['a']);
  },
);
