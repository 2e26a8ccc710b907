import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withoutTemplateTags } from '../../agent/tools/text-calls';
import { parseHookBody } from './body';
import { chatOf, parseChatRequest } from './chat-request';
import { CompletionReply } from './completion-reply';
import { sureOf } from './settled-text';

test('what is streamed of a text is the start of its answer, however the text goes on', () => {
  const pieces = [
    'Hi',
    ' ',
    '\n',
    '<',
    '[1]',
    '😀',
    '<|im_end|>',
    '</final_answer>',
    '<final_answer>',
    '[/TOOL_RESULTS]',
  ];
  const property = fc.property(fc.array(fc.constantFrom(...pieces)), (parts) => {
    const text = parts.join('');
    for (let end = 0; end <= text.length; end++)
      for (const after of [undefined, '<final_answer>'])
        expect(withoutTemplateTags(text).startsWith(sureOf(text.slice(0, end), { after }))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(sureOf('If a <b then [1] holds ', {})).toBe('If a <b then [1] holds');
  const [after, until] = ['<final_answer>', ['(Answer now']];
  expect([' <final_answer>\nIt is', 'Let me look'].map((text) => sureOf(text, { after }))).toEqual([
    'It is',
    '',
  ]);
  for (const text of ['Blue. (Answer n', 'Blue. (Answer now.) More'])
    expect(sureOf(text, { until })).toBe('Blue.');
});

test.each([
  ['application/json; charset=utf-8', '{"a":1}', { a: 1 }],
  ['application/x-www-form-urlencoded', '{"a":"x=y"}', { a: 'x=y' }],
  ['application/x-www-form-urlencoded', 'a=1+2&b=%C3%A9', { a: '1 2', b: 'é' }],
  ['text/plain', '{"a":1}', { a: 1 }],
  ['text/plain', '[urgent] a=b', '[urgent] a=b'],
  ['application/json', '', ''],
])('a webhook’s body of the type %s, %s', (type, text, value) => {
  expect(parseHookBody(Buffer.from(text), type)).toEqual(value);
});

test('messages in any order become turns that a model service takes', async () => {
  const messages = [
    { role: 'assistant', content: 'Welcome' },
    { role: 'user', content: 'One' },
    { role: 'developer', content: [{ type: 'text', text: 'Be brief' }] },
    { role: 'assistant', content: null, tool_calls: [] },
    { role: 'tool', content: '7' },
    { role: 'user', content: 'Two' },
    { role: 'user', content: [{ type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }] },
  ];
  const chat = await chatOf(parseChatRequest({ model: 'm', messages }), async ({ name, base64 }) => ({
    path: `/${base64}/${name}`,
  }));
  expect(chat).toEqual({
    prompt: 'Two\n\nAttached file: /AAAA/picture.png',
    client_chat: {
      system: 'Be brief',
      turns: [
        { prompt: '[No message.]', answer: 'Welcome' },
        { prompt: 'One', answer: '7' },
      ],
    },
  });
});

test('a client hears from a stream while the team works', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const response = Object.assign(new PassThrough({ encoding: 'utf8' }), { set() {}, headersSent: true });
  const reply = new CompletionReply(response as never, { model: 'm', messages: [], stream: true }, 'run');
  vi.advanceTimersByTime(11_000);
  const chunks = (response.read() as string).trim().split('\n\n');
  expect(chunks.map((one) => JSON.parse(one.slice('data: '.length)).choices[0].delta)).toEqual([
    { content: '' },
    { content: '' },
  ]);
  expect(reply.sent).toBe('');
});
