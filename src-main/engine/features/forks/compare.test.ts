import { expect, test } from 'vitest';
import { begin } from '../../../../e2e/kit/rules-driver';
import { inform } from '../../../domain/messages';
import type { RunEvent } from '../../../protocol/events/events';
import { MAX } from '../../../protocol/limits';
import { DEBUG_ACTIONS } from '../debugger';
import { compareRuns } from './compare';

const TEAM = { agents: ['a', 'b', 'c'], edges: ['a>b', 'a>c'], limits: { max_messages: 100_000 } };
const compare = (a: RunEvent[], b: RunEvent[]) => compareRuns({ run: {}, events: a }, { run: {}, events: b });

/** The lead asks these agents in turn, and each gives its answer. */
function runWith(...answers: [agent: string, answer: string][]) {
  const { root, ask, reply, finish } = begin(TEAM);
  for (const [agent, answer] of answers) reply(ask(root, agent), inform(answer));
  return finish();
}

test('the order in which branches ran is no difference', async () => {
  const { divergence, differences } = await compare(
    runWith(['b', 'x'], ['c', 'y']),
    runWith(['c', 'y'], ['b', 'x']),
  );
  expect([divergence, differences]).toEqual([null, 0]);
});

test('what only one run has stands alone, in its place', async () => {
  const { rows, divergence } = await compare(runWith(['b', 'x']), runWith(['b', 'x'], ['c', 'y']));
  expect(rows.map((row) => `${row.a?.text ?? '-'} ${row.b?.text ?? '-'}`)).toEqual([
    'Go Go',
    'Go Go',
    'x x',
    '- Go',
    '- y',
    'Revise Revise',
  ]);
  expect(divergence).toMatchObject({ a: undefined, b: { to: 'c' } });
});

test('long runs are folded and cut, and a difference past the cut of a text is still found', async () => {
  const many = (answer: (at: number) => string) =>
    runWith(...Array.from({ length: 800 }, (_, at) => ['b', answer(at)]));
  const long = 'x'.repeat(MAX.comparedChars);
  const one = await compare(
    many((at) => (at === 400 ? `${long}1` : 'Same')),
    many((at) => (at === 400 ? `${long}2` : 'Same')),
  );
  expect([one.differences, one.rows.length, one.divergence?.a?.text]).toEqual([
    1,
    11,
    expect.stringMatching(/^…x{120}1$/),
  ]);
  const all = await compare(
    many(() => 'Old'),
    many(() => 'New'),
  );
  expect([all.differences, all.rows.length, all.more]).toEqual([800, MAX.comparedRows, 301]);
});

test('working time leaves out the wait at a breakpoint', async () => {
  const { run, root, ask, finish } = begin(TEAM);
  DEBUG_ACTIONS['debug.breakpoints'](run, { breakpoints: [{ agent: 'b' }] });
  ask(root, 'b');
  DEBUG_ACTIONS['debug.breakpoints'](run, { breakpoints: [] });
  DEBUG_ACTIONS['debug.continue'](run, {});
  const events = finish();
  const { seq } = events.find(({ type }) => type === 'message_released')!;
  const timed = events.map((event) => ({
    ...event,
    at: (event.seq >= seq ? 60_000 : 0) + (event.seq > seq + 1 ? 700 : 0),
  }));
  expect((await compare(timed, timed)).a.milliseconds).toBe(700);
});
