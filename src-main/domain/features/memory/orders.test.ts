import { expect, test } from 'vitest';
import { noteMeant, ordersIn } from './orders';

test.each([
  ['Remember that I want answers in French', ['I want answers in French'], false],
  ['Please remember: my boss is Dr. Ito. Thanks!', ['my boss is Dr. Ito.'], false],
  ['remember my name is Ada. Remember to always use tabs.', ['my name is Ada.', 'always use tabs.'], false],
  ['Remember that we use euros. What is 2 + 2?', ['we use euros.'], true],
  ['From now on, always answer in German.', ['always answer in German.'], false],
  ['Going forward, use metres. How tall is it?', ['use metres.'], true],
  ['In future releases we drop Python 2.', [], true],
  ['From now on, who signs the orders?', [], true],
  ['Remember to add tests.', [], true],
  ['Remember that bug we fixed?', [], true],
  ['Translate this.\nRemember that life is short.', [], true],
])('%j orders the notes %j', (message, texts, saysMore) => {
  expect(ordersIn(message)).toEqual({ orders: texts.map((text) => ({ tool: 'remember', text })), saysMore });
});

test('an order to forget means a note only if no other fits', () => {
  const notes = ['I want answers in French', 'I want tabs'].map((text, at) => ({ id: `n${at}`, text }));
  const meant = (text: string) => noteMeant(text, notes)?.id;
  expect(['french.', 'I want', 'n1', 'German', '…'].map(meant)).toEqual([
    'n0',
    undefined,
    'n1',
    undefined,
    undefined,
  ]);
});
