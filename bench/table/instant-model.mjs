// An OpenAI-compatible server that answers at once. A caller with tools is the lead: it asks the worker for ten parts,
// one at a time, and then names the parts that came back. Anyone else is the worker.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const PARTS = Number(process.argv[2]);

/** @param {{ messages: { role: string, content: unknown }[], tools?: { function: object }[] }} body */
function replyTo({ messages, tools }) {
  if (!tools) return { content: `Done: ${/part \d+/.exec(JSON.stringify(messages.at(-1).content))}` };
  const results = messages.filter(({ role }) => role === 'tool');
  if (results.length === PARTS) return { content: String(JSON.stringify(results).match(/Done: part \d+/g)) };
  const { name, parameters } = tools[0].function;
  const given = parameters.required.map((key) => [
    key,
    parameters.properties[key].enum?.[0] ?? `Work on part ${results.length + 1}.`,
  ]);
  const call = { name, arguments: JSON.stringify(Object.fromEntries(given)) };
  return {
    content: '',
    tool_calls: [{ index: 0, id: `call${results.length}`, type: 'function', function: call }],
  };
}

let replies = 0;
const server = createServer(async (request, response) => {
  if (request.method === 'GET') return void response.end(JSON.stringify({ data: [{ id: 'instant' }] }));
  const body = await json(request);
  const message = { role: 'assistant', ...replyTo(body) };
  const finish_reason = message.tool_calls ? 'tool_calls' : 'stop';
  const head = { id: `reply${++replies}`, model: body.model, created: 0 };
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
  response.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json');
  if (!body.stream)
    return void response.end(
      JSON.stringify({ ...head, choices: [{ index: 0, message, finish_reason }], usage }),
    );
  const chunks = [
    { ...head, choices: [{ index: 0, delta: message }] },
    { ...head, choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ];
  response.end(
    [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}\n\n`).join(''),
  );
});
server.listen(0, '127.0.0.1', () => process.send(`http://127.0.0.1:${server.address().port}/v1`));
