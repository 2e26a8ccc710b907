// A scripted model for opencode, as a program, since a namespace has a loopback of its own.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const call = (name: string, given: object) => ({
  tool_calls: [
    { index: 0, id: `call_${name}`, type: 'function', function: { name, arguments: JSON.stringify(given) } },
  ],
});

const TRIES = [
  call('write', { filePath: 'no.lock', content: 'x' }),
  call('write', { filePath: 'yes.txt', content: 'x' }),
  call('bash', { command: 'touch no', description: 'Denied' }),
  call('bash', { command: 'touch yes', description: 'Asked about' }),
];

function replyTo({ messages, tools }: any): object {
  if (!tools?.length) return { content: 'A title' };
  const results = messages.filter(({ role }: any) => role === 'tool').length;
  if (JSON.stringify(messages).includes('Try each.')) return TRIES[results] ?? { content: 'Tried.' };
  if (results === 0)
    return { content: 'Writing it.', ...call('write', { filePath: 'hello.txt', content: 'helo\n' }) };
  if (results === 1 && JSON.stringify(messages.at(-1)).includes('The work is not done'))
    return call('bash', { command: 'echo hello > hello.txt', description: 'Mend it' });
  return { content: results === 1 ? 'Written.' : 'Mended.' };
}

createServer(async (request, response) => {
  const delta = replyTo(await json(request));
  const send = (choice: object) =>
    response.write(`data: ${JSON.stringify({ id: '1', choices: [{ index: 0, ...choice }] })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send({ delta: { role: 'assistant', ...delta } });
  send({ delta: {}, finish_reason: 'tool_calls' in delta ? 'tool_calls' : 'stop' });
  response.end('data: [DONE]\n\n');
}).listen(8080, '127.0.0.1', () => console.log('listening'));
