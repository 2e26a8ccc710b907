import { expect, test } from 'vitest';
import { begin } from '../../../../e2e/kit/rules-driver';
import { inform } from '../../../domain/messages';
import { givesAnswer } from './answering-task';

const next = (from: string, to: string, more = {}) => ({ from, to, kind: 'next', ...more });
const [isX, isY] = ['x', 'y'].map((label) => ({ when: { label } }));

test.each<[string, unknown[], string]>([
  ['a lone agent', [], 'a'],
  ['the last stage', [next('a', 'b'), next('b', 'c')], 'c'],
  ['the branch that is taken', [next('a', 'b', isX), next('a', 'c', isY)], 'b'],
  ['the stage that joins', [next('a', 'b'), next('a', 'c'), next('b', 'd'), next('c', 'd')], 'd'],
  ['the stage after the items', [next('a', 'b', { for_each: 'items' }), next('b', 'c')], 'c'],
  ['no branch of two', [next('a', 'b'), next('a', 'c')], ''],
  ['no item', [next('a', 'b', { for_each: 'items' })], ''],
  ['nobody who is reviewed', ['a>b:review'], ''],
  ['nobody with a backup', ['a>b:backup'], ''],
])('%s gives the answer', (_, edges, wanted) => {
  const output = edges.some((edge) => Object(edge).when) ? { type: 'object' } : undefined;
  const { state, atWork, reply } = begin({
    agents: [{ id: 'a', output }, 'b', 'c', 'd'],
    edges: edges as never,
  });
  let found = '';
  for (let task; (task = atWork()[0]);) {
    if (givesAnswer(state, task)) found += task.agentId;
    reply(task, inform(task.via === 'review' ? 'APPROVE' : { label: 'x', items: [1] }));
  }
  expect(found).toBe(wanted);
});

test('whoever takes the task over gives the answer, and a teammate that is asked does not', () => {
  const { state, root, ask } = begin({ agents: ['a', 'b', 'c'], edges: ['a>b', 'a>c:handoff'] });
  expect(givesAnswer(state, ask(root, 'b'))).toBe(false);
  expect(givesAnswer(state, ask(root, 'c', 'handoff'))).toBe(true);
});
