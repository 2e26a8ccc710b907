import { expect, test } from 'vitest';
import { findNamed, resolveAgent } from './names';

test('an exact id wins, then an exact name, and a near one must be the only one', () => {
  const agents = [
    { id: 'a', name: 'Q.A.' },
    { id: 'b', name: 'QA' },
    { id: 'c', name: 'a' },
    { id: 'd', name: 'Tech support' },
  ];
  const found = (name) => {
    const result = resolveAgent(name, agents);
    return result.ok ? result.value.id : result.problem.code;
  };
  expect(['a', 'QA', 'Q.A.', 'qa', '@tech_support'].map(found)).toEqual([
    'a',
    'b',
    'a',
    'ambiguous_agent',
    'd',
  ]);
});

test('tools that differ only by letter case or punctuation are told apart', () => {
  const tools = ['get-it', 'get_it', 'Get_it', 'put'];
  const found = (name) => findNamed(name, tools, (tool) => [tool]);
  expect([...tools, 'PUT', 'getit'].map(found)).toEqual([...tools, 'put', undefined]);
});
