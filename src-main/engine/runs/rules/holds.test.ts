import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectEveryRequestEndedOnce, expectFoldsAgree } from '../../../../e2e/kit/events';
import { begin, rulesDriver } from '../../../../e2e/kit/rules-driver';
import { IDS, randomEdges } from '../../../../e2e/kit/samples/random-team';
import { failure, inform, textOf } from '../../../domain/messages';
import { ProblemError, problem } from '../../../domain/problem';
import type { Breakpoint, Intervention } from '../../../protocol/events/debug';
import type { RunEvent } from '../../../protocol/events/events';
import { DEBUG_ACTIONS } from '../../features/debugger';
import { needsPerson } from './clock';
import { vetRequest } from './settle';

function debugged<Staged extends ReturnType<typeof rulesDriver>>(staged: Staged) {
  const { run, state } = staged;
  const debug = (name: string, input = {}) => DEBUG_ACTIONS[`debug.${name}`](run, input);
  const held = () => [...state.openHolds].map(({ held: { message } }) => message);
  return {
    ...staged,
    debug,
    held,
    breakAt: (...breakpoints: Breakpoint[]) => debug('breakpoints', { breakpoints }),
    release: (intervention: Intervention, at = 0) =>
      debug('release', { message_id: held()[at]!.message_id, intervention }),
    finish() {
      if (!state.finished && !state.stopping) {
        debug('breakpoints', { breakpoints: [] });
        debug('continue');
      }
      return staged.finish();
    },
  };
}

const id = fc.constantFrom(...IDS);
const breakpoints = fc.array(fc.oneof(fc.record({ agent: id }), fc.record({ from: id, to: id })), {
  minLength: 1,
  maxLength: 4,
});
const TEAM_ACTS = ['ask', 'ask', 'ask', 'handoff', 'approve', 'revise', 'fail', 'die', 'wait', 'stop'];
const DEBUG_ACTS = ['pause', 'step', 'continue', 'edit', 'redirect', 'answer', 'drop'];
const moves = fc.array(
  fc.record({ act: fc.constantFrom(...TEAM_ACTS, ...DEBUG_ACTS), pick: fc.nat(), to: id }),
  {
    minLength: 15,
    maxLength: 60,
  },
);

function play(edges: any[], points: Breakpoint[], script: { act: string; pick: number; to: string }[]) {
  const team = debugged(begin({ agents: IDS, edges }));
  const { run, state } = team;
  team.breakAt(...points);
  const wishes = (to: string): Record<string, Intervention> => ({
    edit: { action: 'send', text: 'Approve' },
    redirect: { action: 'send', to },
    answer: { action: 'answer', text: 'Revise' },
    drop: { action: 'drop' },
  });
  for (const { act, pick, to } of script) {
    if (state.finished) break;
    const wish = wishes(to)[act];
    try {
      if (wish && team.held().length > 0) team.release(wish, pick % team.held().length);
    } catch (error) {
      if (!(error instanceof ProblemError) || act !== 'redirect') throw error;
    }
    if (['pause', 'step', 'continue'].includes(act)) team.debug(act);
    if (act === 'wait') team.pass(pick % 700);
    if (act === 'stop' && pick % 4 === 0)
      run.record({ type: 'run_stopping', status: 'cancelled', error: problem('cancelled', 'Stop.') });
    // An agent whose handoff is held stands at that call.
    const free = team
      .atWork()
      .filter(
        (task) =>
          ![...state.openHolds].some(({ held }) => held.via === 'handoff' && held.task_id === task.id),
      );
    const task = free[pick % free.length];
    if (!task) continue;
    if (act === 'ask') team.ask(task, to, 'delegate', 100);
    if (act === 'handoff' && !vetRequest(state, task, to, 'handoff')) team.ask(task, to, 'handoff');
    if (act === 'approve' || act === 'revise') team.reply(task, inform(act));
    if (act === 'fail') team.reply(task, failure(problem('task_failed', 'It went wrong.')));
    if (act === 'die')
      run.record({ type: 'agent_died', agent_id: task.agentId, reason: '', task_ids: [task.id] });
  }
  return team.finish();
}

function expectEveryHoldEndedOnce(events: RunEvent[]) {
  expectEveryRequestEndedOnce(events);
  expectFoldsAgree(events.slice(0, Math.ceil(events.length / 2)));
  const held = events.flatMap((event) => (event.type === 'message_held' ? event.message.message_id : []));
  const released = events.flatMap((event) => (event.type === 'message_released' ? event.message_id : []));
  expect(new Set(held).size).toBe(held.length);
  expect(released.toSorted()).toEqual(held.toSorted());
}

test('whatever a person does to held messages, every request and every hold ends exactly once', () => {
  const fates = new Set<string>();
  fc.assert(
    fc.property(randomEdges, breakpoints, moves, (edges, points, script) => {
      const events = play(edges, points, script);
      expectEveryHoldEndedOnce(events);
      for (const event of events) if (event.type === 'message_released') fates.add(event.fate);
    }),
    { seed: 11, numRuns: 600 },
  );
  expect(fates).toEqual(new Set(['passed', 'edited', 'redirected', 'answered', 'dropped', 'lapsed']));
});

test('and so it does when the rules take over from any prefix of the journal', () => {
  fc.assert(
    fc.property(randomEdges, breakpoints, moves, (edges, points, script) => {
      const events = play(edges, points, script);
      for (let length = 2; length < Math.min(events.length, 50); length++) {
        const { run, state, finish } = debugged(rulesDriver(events.slice(0, length)));
        run.revisit(state.tasks.values());
        expectEveryHoldEndedOnce(finish());
      }
    }),
    { seed: 12, numRuns: 50 },
  );
});

test('no deadline passes during a hold or a pause, not even in a branch that works on', () => {
  const team = debugged(begin({ agents: ['a', 'b', 'c'], edges: ['a>b', 'a>c'] }));
  team.breakAt({ from: 'a', to: 'c' });
  const working = team.ask(team.root, 'b');
  team.pass(599);
  team.ask(team.root, 'c');
  team.pass(100_000);
  team.debug('pause');
  team.release({ action: 'send' });
  team.pass(100_000);
  expect([working.timedOut, team.state.finished]).toEqual([false, undefined]);
  team.debug('continue');
  team.pass(2);
  expect(team.root.children.map(({ timedOut }) => timedOut)).toEqual([true, false]);
});

test('a breakpoint on an edge holds what goes along that edge, both ways, and nothing else', () => {
  const edges = ['a>b', 'a>b:review', 'a>c:next', 'a>d:next', 'c>e:next', 'd>e:next'];
  const stops = (point: Breakpoint) => {
    const team = debugged(begin({ agents: ['a', 'b', 'c', 'd', 'e'], edges }));
    const seen: string[] = [];
    const verdicts = ['Revise', 'Approve'];
    team.breakAt(point);
    team.ask(team.root, 'b');
    while (!team.state.finished) {
      const [hold] = team.state.openHolds;
      const task = team.atWork().at(-1)!;
      if (hold) seen.push(`${hold.held.via} ${hold.held.message.sender_id}>${hold.held.message.receiver_id}`);
      if (hold) team.debug('continue');
      else team.reply(task, inform(task.via === 'review' ? verdicts.shift() : 'Done'));
    }
    return seen;
  };
  expect(stops({ from: 'a', to: 'b', kind: 'delegate' })).toEqual(['delegate a>b', 'delegate b>a']);
  expect(stops({ from: 'a', to: 'b', kind: 'review' }).join()).toBe(
    'review a>b,review b>a,revise b>a,revise a>b,review a>b,review b>a',
  );
  expect(stops({ from: 'c', to: 'e', kind: 'next' })).toEqual(['next d>e', 'next e>d']);
  expect(stops({ from: 'b', to: 'a' })).toEqual([]);
});

test('a dropped request goes to the backup, and an answer by hand goes down the pipeline', () => {
  const team = debugged(begin({ agents: IDS, edges: ['a>b', 'b>c:backup', 'b>d:next'] }));
  team.breakAt({ from: 'a', to: 'b' });
  team.ask(team.root, 'b');
  team.release({ action: 'drop' });
  team.ask(team.root, 'b');
  team.release({ action: 'answer', text: 'Mine' });
  expect(team.atWork().map(({ agentId, request }) => `${agentId}: ${textOf(request)}`)).toEqual([
    'a: Go',
    'c: Go',
    'd: Mine',
  ]);
});

test('Continue keeps a message that came to a breakpoint after the person last looked', () => {
  const team = debugged(begin({ agents: IDS, edges: ['a>b', 'a>c', 'a>d'] }));
  team.breakAt({ agent: 'b' }, { agent: 'c' });
  team.ask(team.root, 'b');
  const seen = team.state.lastSeq;
  team.ask(team.root, 'c');
  team.ask(team.root, 'd');
  expect([team.held().length, needsPerson(team.state)]).toEqual([3, true]);
  team.debug('continue', { seen });
  expect(team.held().map(({ receiver_id }) => receiver_id)).toEqual(['c']);
  expect(needsPerson(team.state)).toBe(false);
});
