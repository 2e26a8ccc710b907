import { describe, expect, test } from 'vitest';
import { begin } from '../../../../e2e/kit/rules-driver';
import { inform } from '../../../domain/messages';
import type { Task } from '../../../domain/run/task';
import type { StepOutcome, ToolInput } from '../../../protocol/events/step';
import { guardToolCall } from './guards';

interface Move {
  input: ToolInput;
  outcome: StepOutcome;
  writes?: boolean;
  /** What the teammate that it asks does. */
  inner?: Move;
}

const skill = (name: string, given: unknown, result: unknown, writes?: boolean): Move => ({
  input: { kind: 'tool', name, arguments: given, skill: true },
  outcome: { kind: 'result', result },
  writes,
});
const edit = (change: unknown): Move => ({
  ...skill('edit_file', { path: 'a.py', change }, '', true),
  outcome: { kind: 'result', result: 'Edited a.py.', files: [{ path: 'a.py', media_type: '', size: 1 }] },
});
const read = (path: unknown) => skill('read_document', { path }, `The text of ${path}. `.repeat(5));
const runTests = (noise: unknown = '') =>
  skill('run_test', {}, { exit_code: 1, output: `FAILED test_sum: expected 3, got 4 ${noise}` }, true);
const ask = (target_agent_id: string, task: string, response: string, inner?: Move): Move => ({
  input: { kind: 'tool', name: 'send_collaboration_request', arguments: { target_agent_id, task } },
  outcome: { kind: 'result', result: { success: true, request_id: task, response } },
  inner,
});
const COMPACT: Move = {
  input: { kind: 'tool', name: 'compact_context', arguments: {}, by_engine: true },
  outcome: { kind: 'result', result: 'A summary' },
};
const VERIFY: Move = { ...runTests(), input: { ...runTests().input, by_engine: true } };
const times = (count: number, moves: (n: number) => Move | Move[]) =>
  Array.from({ length: count }, (_, n) => moves(n)).flat();

/** Makes each move in a round of its own, and gives what the guards said. */
function play(moves: Move[]) {
  const { run, state, root, ask: request, reply } = begin({ agents: ['a', 'b'], edges: ['a>b'] });
  const told: { at: number; code: string; message: string }[] = [];
  function make(task: Task, { input, outcome, writes, inner }: Move, at: number) {
    const model = { kind: 'model', model: 'm', mode: 'native', kept: 0, added: [] } as const;
    const thought = { ...model, added: [], history_turns: 0, inbox_read: 0 };
    run.record({ type: 'step_started', task_id: task.id, step_id: `m${at}`, input: thought });
    const caught = guardToolCall(state, task, input);
    const child = inner && request(task, 'b');
    const step = { task_id: task.id, step_id: child?.parentStepId ?? `m${at}.0` };
    run.record({ type: 'step_started', ...step, input });
    if (child) {
      make(child, inner, 0);
      reply(child, inform('Done'));
    }
    if (writes && !caught) run.record({ type: 'effect_started', ...step, effect: 'write' });
    const ending: StepOutcome = caught ? { kind: 'error', problem: caught.told } : outcome;
    run.record({ type: 'step_finished', ...step, outcome: ending }, ...(caught?.events ?? []));
    if (caught) told.push({ at, ...caught.told });
  }
  for (const [at, move] of moves.entries()) if (!state.finished) make(root, move, at);
  return { told, error: state.finished?.error };
}

const LANGUAGES = 'French German Dutch Polish Greek Czech Danish Korean'.split(' ');
const REWORDED = [
  'Find the population of Oakvale.',
  'Please find the population of Oakvale',
  "What is Oakvale's population?",
  'Can you look up the population of Oakvale again?',
  'I still need the exact population of Oakvale.',
  'Tell me the population of Oakvale, please.',
];

test.each<[string, Move[]]>([
  ['different edits with the same result', times(80, edit)],
  ['different commands with no output', times(40, (n) => skill('run', { n }, { exit_code: 0 }, true))],
  ['test, edit and test with the same failure', times(40, (n) => [runTests(), edit(n)])],
  ['reading the same files after each edit', times(9, (n) => [edit(n), ...times(6, read)])],
  ['reading them again after a compaction', times(3, () => [...times(6, read), COMPACT])],
  ['a verify command that fails again and again', times(9, () => VERIFY)],
  ['many items that are each done', times(50, (n) => ask('b', `File invoice ${n}`, 'done'))],
  ['a teammate who goes on editing', times(20, (n) => ask('b', 'Go on', 'done', edit(n)))],
  [
    'one job in many languages',
    LANGUAGES.map((one) => ask('b', `Translate the whole text into ${one}`, one)),
  ],
  ['working off a queue', times(30, (n) => [skill('next', {}, `Item ${n}`), skill('ack', {}, 'ok', true)])],
  ['a new way after a dead end', [...times(5, (n) => skill('get', { n }, 'x'.repeat(50))), edit(0)]],
])('progress is never refused: %s', (_, moves) => {
  expect(play(moves).told).toEqual([]);
});

describe('a loop is named early, and stops the run if it goes on', () => {
  test.each<[string, Move[], RegExp]>([
    [
      'reworded requests with varying replies',
      times(30, (n) => ask('b', REWORDED[n % REWORDED.length]!, `Perhaps ${n}`)),
      /sent b nearly the same request 5 times\./,
    ],
    [
      'requests that count their tries',
      times(30, (n) => ask('b', `Find the bug (attempt ${n})`, `Perhaps ${n}`)),
      /nearly the same request/,
    ],
    [
      'two teammates in turn',
      times(30, (n) => [ask('b', 'Draft it', `Draft ${n}`), ask('c', 'Judge it', `Verdict ${n}`)]),
      /3 times, in a loop with 1 other call/,
    ],
    [
      'an edit and its undoing, between tests whose output varies',
      times(30, (n) => [edit(n % 2), runTests(`seed ${n}`)]),
      /same call to edit_file 3 times, in a loop/,
    ],
    [
      'tests that differ only in their timing',
      times(30, (n) => runTests(`in 0.${n}s`)),
      /same call to run_test/,
    ],
    ['reading and compacting for ever', times(30, () => [read(0), COMPACT]), /same call to read_document/],
    ['searches that find nothing', times(40, (n) => skill('search', { n }, 'No matches.')), /nothing new/],
  ])('%s', (_, moves, finding) => {
    const { told, error } = play(moves);
    expect(told[0]!.message).toMatch(finding);
    expect(told[0]!.at).toBeLessThan(15);
    expect(error?.code).toMatch(/repetition|no_progress/);
  });
});

test('a loop long after one that the model left gets a warning of its own', () => {
  const { told, error } = play([...times(3, () => read(0)), ...times(5, edit), ...times(3, () => read(1))]);
  expect([told.map(({ code }) => code), error]).toEqual([['repetition', 'repetition'], undefined]);
});
