// The floor: the same model calls in a loop, with no framework.
import { LEAD, PROMPT, WORKER, baseURL, compete } from './contender.mjs';

const parameters = { type: 'object', properties: { task: { type: 'string' } }, required: ['task'] };
const tools = [{ type: 'function', function: { name: 'worker', parameters } }];

/** @type {(system: string, messages: object[], tools?: object[]) => Promise<{ content: string, tool_calls?: object[] }>} */
const chat = async (system, messages, tools) => {
  const response = await fetch(`${baseURL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({
      model: 'instant',
      messages: [{ role: 'system', content: system }, ...messages],
      tools,
    }),
  });
  return (await response.json()).choices[0].message;
};

compete(async () => {
  const messages = [{ role: 'user', content: PROMPT }];
  for (;;) {
    const said = await chat(LEAD, messages, tools);
    const [call] = said.tool_calls ?? [];
    if (!call) return said.content;
    const { task } = JSON.parse(call.function.arguments);
    const { content } = await chat(WORKER, [{ role: 'user', content: task }]);
    messages.push(said, { role: 'tool', tool_call_id: call.id, content });
  }
});
