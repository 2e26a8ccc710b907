import { describe, expect, test } from 'vitest';
import { begin } from '../../../../e2e/kit/rules-driver';
import type { TeamSketch } from '../../../../e2e/kit/team-builder';
import { failure, inform, parametersOf, textOf } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import type { Task } from '../../../domain/run/task';
import type { Body } from '../../../protocol/hiacp';
import type { ProblemCode } from '../../../protocol/problem';

const BROKEN = failure(problem('model_failed', 'It broke.'));
const APPROVED = inform({ approved: true, feedback: '' });
const noted = (result: string, note: string): Body => ({ ...inform(result), content: { result, note } });

function team(agents: TeamSketch['agents'], edges: TeamSketch['edges']) {
  const staged = begin({ agents, edges });
  const { run, state, atWork } = staged;
  return {
    ...staged,
    taskOf: (id: string) => atWork().findLast(({ agentId }) => agentId === id)!,
    warn: ({ id, agentId }: Task, code: ProblemCode) =>
      run.record({ type: 'warning', agent_id: agentId, task_id: id, key: id, problem: problem(code, id) }),
    codes: () => state.finished!.warnings!.map(({ code }) => code),
    messages: () => state.finished!.warnings!.map(({ message }) => message),
  };
}

describe('a failure', () => {
  test.each([
    ['delegate', 'b failed: It broke.'],
    ['vote', 'The voter b failed: It broke.'],
  ] as const)('of a %s request is warned of', (via, message) => {
    const { root, ask, reply, messages } = team([{ id: 'a', abilities: ['vote'] }, 'b'], ['a>b']);
    reply(ask(root, 'b', via), BROKEN);
    reply(root, inform('Done'));
    expect(messages()).toEqual([message]);
  });

  test('is made good by a later request, but not by one that was sent beside it', () => {
    for (const later of [true, false]) {
      const { root, ask, reply, codes } = team([{ id: 'a', abilities: ['vote'] }, 'b'], ['a>b']);
      const first = ask(root, 'b');
      const beside = later ? undefined : ask(root, 'b');
      reply(first, BROKEN);
      reply(beside ?? ask(root, 'b'), inform('Fine'));
      reply(root, inform('Done'));
      expect(codes()).toEqual(later ? [] : ['teammate_failed']);
    }
  });

  test('is made good by a backup, with all that failed under it', () => {
    const { root, ask, reply, taskOf, codes } = team(['a', 'b', 'c', 'd'], ['a>b', 'b>c:backup', 'b>d']);
    const asked = ask(root, 'b');
    reply(ask(asked, 'd'), BROKEN);
    reply(asked, BROKEN);
    reply(taskOf('c'), noted('Fine', 'It is cut.'));
    expect(asked.reply!.content.note).toBe('It is cut.');
    reply(root, inform('Done'));
    expect(codes()).toEqual([]);
  });

  test('of a stage names the stage, and a request that timed out counts', () => {
    const { root, ask, reply, taskOf, pass, messages } = team(
      ['a', 'b', 'c', 'd'],
      ['a>b', 'b>c:next', 'a>d'],
    );
    reply(ask(root, 'b'), inform('Draft'));
    reply(taskOf('c'), BROKEN);
    ask(root, 'd', 'delegate', 5);
    pass(6);
    reply(root, inform('Done'));
    expect(messages()).toEqual(['The stage c failed: It broke.', 'd failed: It did not answer in time.']);
  });

  test('of a required teammate is one warning, and the lead above is told', () => {
    const { root, ask, reply, codes } = team(
      ['a', 'b', 'c'],
      ['a>b', { from: 'b', to: 'c', required: true }],
    );
    const middle = ask(root, 'b');
    reply(ask(middle, 'c'), BROKEN);
    reply(middle, inform('All is well'));
    expect(middle.reply!.content.note).toBe(
      'b answered without c, who is required but gave no answer. It broke.',
    );
    reply(root, inform('Done'));
    expect(codes()).toEqual(['required_unanswered']);
  });
});

describe('a warning about a reply', () => {
  test.each([true, false])('falls only if a revision replaces that reply (%s)', (replaced) => {
    const { root, reply, taskOf, warn, codes } = team(['a', 'b'], ['a>b:review']);
    warn(root, 'reply_cut');
    reply(root, noted('Half', 'It is cut.'));
    expect(textOf(taskOf('b').request)).toContain('It is cut.');
    reply(taskOf('b'), inform({ approved: false, feedback: 'Finish it' }));
    reply(taskOf('a'), replaced ? inform('Whole') : BROKEN);
    if (replaced) reply(taskOf('b'), APPROVED);
    expect(codes()).toEqual(replaced ? [] : ['reply_cut', 'not_approved']);
    expect(root.reply!.content.note).toEqual(
      replaced ? undefined : expect.stringMatching(/^It is cut\. b sent the result back/),
    );
  });

  test.each([true, false])('of a failed run_test falls if a later one passes (%s)', (passed) => {
    const { run, root, ask, reply, warn, codes } = team(['a', 'b'], ['a>b']);
    const tester = ask(root, 'b');
    warn(tester, 'tests_failed');
    reply(tester, inform('The tests are written'));
    const step = { task_id: root.id, step_id: 't' };
    run.record(
      {
        type: 'step_started',
        ...step,
        input: { kind: 'tool', name: 'run_test', arguments: {}, skill: true },
      },
      { type: 'step_finished', ...step, outcome: { kind: 'result', result: { passed } } },
    );
    reply(root, inform('Done'));
    expect(codes()).toEqual(passed ? [] : ['tests_failed']);
  });

  test('of a failed verify command falls once it passes in a later task', () => {
    const { run, root, ask, reply, warn, codes } = team(['a', 'b'], ['a>b']);
    const first = ask(root, 'b');
    warn(first, 'verify_failed');
    reply(first, noted('Tried', 'The tests fail.'));
    const second = ask(root, 'b');
    const input = { kind: 'tool', name: 'run_test', arguments: {}, skill: true, by_engine: true } as const;
    run.record({ type: 'step_started', task_id: second.id, step_id: 'v', input });
    reply(second, inform('Mended'));
    reply(root, inform('Done'));
    expect([codes(), root.reply!.content.note]).toEqual([[], undefined]);
  });
});

test('notes pass through a handoff, every later stage and a join', () => {
  const edges = ['a>b:handoff', 'b>c:next', 'b>d:next', 'c>e:next'];
  const { root, ask, reply, taskOf } = team(['a', 'b', 'c', 'd', 'e'], edges);
  reply(ask(root, 'b', 'handoff'), noted('One', 'It is cut.'));
  reply(taskOf('c'), noted('Two', 'The tests fail.'));
  expect(parametersOf(taskOf('e').request)).toEqual({
    task: 'Two',
    request: 'Go\n\nA note on the work so far: b: It is cut. c: The tests fail.',
  });
  reply(taskOf('d'), noted('Three', 'A page is missing.'));
  reply(taskOf('e'), inform('Four'));
  expect(root.reply!.content.note).toBe('b: It is cut. c: The tests fail. d: A page is missing.');
});

test('a helper’s note is in its result, which is all that its parent reads', () => {
  const { run, root, ask, reply } = team(['a'], []);
  run.record({ type: 'agent_joined', agent: { id: 'a/helper-1' }, parent: 'a' });
  const helper = ask(root, 'a/helper-1', 'helper');
  reply(helper, noted('Half', 'It is cut.'));
  expect(textOf(helper.reply!)).toBe('Half\n\nA note on the work so far: It is cut.');
});
