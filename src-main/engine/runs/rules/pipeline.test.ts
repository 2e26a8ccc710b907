import { expect, test } from 'vitest';
import { expectEveryRequestEndedOnce } from '../../../../e2e/kit/events';
import { begin, rulesDriver } from '../../../../e2e/kit/rules-driver';
import type { TeamSketch } from '../../../../e2e/kit/team-builder';
import { failure, inform, parametersOf } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import { outputOf, stageOutputsOf } from '../../../domain/run/output';
import type { RunEvent } from '../../../protocol/events/events';
import { MAX } from '../../../protocol/limits';
import { DEBUG_ACTIONS } from '../../features/debugger';

type Driver = ReturnType<typeof rulesDriver>;
type Answers = Record<string, (input: any) => unknown>;

const output = { type: 'object', properties: { label: { type: 'string' }, items: { type: 'array' } } };
const next = (from: string, to: string, more = {}) => ({ from, to, kind: 'next', ...more });
const team = (ids: string, ...edges: object[]): TeamSketch => ({
  agents: [{ id: 'a', output }, ...ids.split(' ')],
  edges: edges as TeamSketch['edges'],
});

/** The newest task is answered first. An agent with no answer gives its name and its input. */
function play({ state, atWork, reply, run }: Driver, answers: Answers) {
  let mostAtOnce = 0;
  for (let open = atWork(); open.length > 0; open = atWork()) {
    mostAtOnce = Math.max(mostAtOnce, open.length);
    const task = open.at(-1)!;
    const input = parametersOf(task.request).task;
    const result = answers[task.agentId]?.(input) ?? `${task.agentId}(${JSON.stringify(input)})`;
    reply(task, result instanceof Error ? failure(problem('task_failed', result.message)) : inform(result));
  }
  run.commit();
  const warnings = state.finished?.warnings?.map(({ code }) => code);
  const asked = [...state.tasks.values()].map(({ agentId }) => agentId).join('');
  return { ...state.finished, output: outputOf(state), warnings, asked, mostAtOnce, state };
}

const ROUTED = team(
  'b c d e',
  next('a', 'b', { when: { label: 'billing' } }),
  next('a', 'c', { when: { label: ['bug', 'crash'] } }),
  next('a', 'd', { when: 'otherwise' }),
  ...['b', 'c', 'd'].map((id) => next(id, 'e')),
);
const EACH = team('b c', next('a', 'b', { for_each: 'items' }), next('b', 'c'));

test.each([
  [{ label: 'billing' }, 'abe'],
  [{ label: 'crash' }, 'ace'],
  [{ label: 'Billing' }, 'ade'],
  [{}, 'ade'],
])('%o takes one branch, and the join waits for no other', (result, asked) => {
  const run = play(begin(ROUTED), { a: () => JSON.stringify(result) });
  expect(run).toMatchObject({ status: 'completed', asked, warnings: [], output: null });
  expect(stageOutputsOf(run.state)).toEqual({ a: result });
});

test('an edge that only orders passes no result', () => {
  const orders = (from: string, to: string) => next(from, to, { order_only: true });
  const run = play(begin(team('b c', orders('a', 'b'), orders('b', 'c'), next('a', 'c'))), {
    a: () => ({ label: 'x' }),
  });
  const inputs = [...run.state.tasks.values()].slice(1).map(({ request }) => parametersOf(request).task);
  expect([run.asked, inputs]).toEqual(['abc', ['', { label: 'x' }]]);
});

test('a result that no edge takes is the answer, with a warning', () => {
  const run = play(begin(team('b', next('a', 'b', { when: { label: 'x' } }))), { a: () => ({ label: 'y' }) });
  expect(run).toMatchObject({ asked: 'a', output: { label: 'y' }, warnings: ['not_routed'] });
});

test('a result that does not fit fails, and a backup is held to the same schema', () => {
  const sketch = team('b c', 'a>b:backup' as never, next('a', 'c', { when: { label: 'x' } }));
  const run = play(begin(sketch), { a: () => 'Sure!', b: () => '```json\n{"label": "x"}\n```' });
  expect(run.answer).toBe('c({"label":"x"})');
  expect(play(begin(sketch), { a: () => '{"label": "x', b: () => [] }).error?.code).toBe('output_invalid');
});

test('a result that does not fit goes back twice, with its faults, before a backup is tried', () => {
  const sketch = team('b c', 'a>b:backup' as never, next('a', 'c', { when: { label: 'x' } }));
  const mended = play(begin(sketch), { a: (task) => ({ label: task.includes('does not fit') ? 'x' : [] }) });
  expect(mended).toMatchObject({ asked: 'aac', answer: 'c({"label":"x"})', warnings: [] });
  expect(stageOutputsOf(mended.state)).toEqual({ a: { label: 'x' } });
  expect(parametersOf([...mended.state.tasks.values()][1]!.request)).toEqual({
    task: expect.stringMatching(/^Go\n\nYour result does not fit\. .*label.*"properties"/),
    context: 'Your earlier result:\n{"label":[]}',
  });
  const never = play(begin(sketch), { a: () => 'Sure!', b: () => 'Sure!' });
  expect(never).toMatchObject({ asked: 'aaabbb', error: { message: expect.stringContaining('3 tries') } });
  const broken = play(begin(team('b')), { a: (task) => (task === 'Go' ? 'Sure!' : new Error('No')) });
  expect(broken).toMatchObject({ asked: 'aa', error: { code: 'output_invalid' } });
});

test('items run several at once, and are gathered in order', () => {
  const items = Array.from({ length: 100 }, (_, at) => at);
  const run = play(begin(team('b', next('a', 'b', { for_each: 'items' }))), {
    a: () => ({ items }),
    b: (item) => ({ twice: item * 2 }),
  });
  expect(run).toMatchObject({ mostAtOnce: MAX.itemsAtOnce, warnings: [] });
  expect(run.output).toEqual(items.map((item) => ({ twice: item * 2 })));
});

test.each<[string, unknown, object]>([
  ['an empty list', [], { answer: 'c([])', warnings: [] }],
  ['a missing list', undefined, { answer: 'c([])', warnings: ['not_routed'] }],
  ['a failed item', ['x', 'bad', 'y'], { answer: 'c(["X",null,"Y"])', warnings: ['item_failed'] }],
  ['only failed items', ['bad', 'bad'], { status: 'failed', error: { message: 'No' } }],
  ['too many items', Array(MAX.items + 1).fill('x'), { asked: 'a', error: { code: 'too_large' } }],
])('for_each with %s', (_, items, outcome) => {
  const b = (item: string) => (item === 'bad' ? new Error('No') : item.toUpperCase());
  expect(play(begin(EACH), { a: () => JSON.stringify({ items }), b })).toMatchObject(outcome);
});

test('a condition after for_each sorts the items', () => {
  const sketch = team(
    'b c d',
    next('a', 'b', { for_each: 'items' }),
    next('b', 'c', { when: { big: true } }),
    next('b', 'd', { when: 'otherwise', for_each: '.' }),
  );
  const run = play(begin(sketch), {
    a: () => ({ items: [1, 7, 2] }),
    b: (n) => ({ n, big: n > 5 }),
    c: (list) => `${list.length} big`,
    d: ({ n }) => n,
  });
  expect(run.answer).toBe('## c\n\n1 big\n\n## d\n\n[1,2]');
});

test.each([ROUTED, EACH])('from every prefix of the journal, the run ends the same', (sketch) => {
  const answers = {
    a: (task: string) => (task === 'Go' ? 'Sure!' : { label: 'bug', items: ['x', 'y', 'z'] }),
  };
  const whole = begin(sketch);
  const { answer, asked } = play(whole, answers);
  for (let kept = 2; kept < whole.events.length; kept++) {
    const resumed = rulesDriver(structuredClone(whole.events.slice(0, kept)) as RunEvent[]);
    resumed.run.revisit(resumed.state.tasks.values());
    expect(play(resumed, answers)).toMatchObject({ answer, asked });
    expectEveryRequestEndedOnce(resumed.events);
  }
});

test('a breakpoint holds each item, and one that is dropped leaves a gap', () => {
  const driver = begin(EACH);
  const debug = (name: string, input = {}) => DEBUG_ACTIONS[`debug.${name}`](driver.run, input);
  debug('breakpoints', { breakpoints: [{ from: 'a', to: 'b' }] });
  driver.reply(driver.root, inform({ items: ['x', 'y'] }));
  const held = [...driver.state.openHolds].map(({ held: { message } }) => message);
  expect(held.map((message) => parametersOf(message).task)).toEqual(['x', 'y']);
  debug('release', { message_id: held[0]!.message_id, intervention: { action: 'drop' } });
  debug('breakpoints', { breakpoints: [] });
  debug('continue');
  expect(play(driver, { b: (item) => item })).toMatchObject({ answer: 'c([null,"y"])' });
});
