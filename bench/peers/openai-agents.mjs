// The worker is a tool of the lead. Tracing is off, and nothing is stored. With a third argument, both stream.
import { Agent, OpenAIProvider, Runner, setDefaultModelProvider, setTracingDisabled } from '@openai/agents';
import { LEAD, PROMPT, WORKER, baseURL, compete } from './contender.mjs';

setTracingDisabled(true);
setDefaultModelProvider(new OpenAIProvider({ baseURL, apiKey: 'none', useResponses: false }));
const worker = new Agent({ name: 'worker', instructions: WORKER, model: 'instant' });
const stream = process.argv.length > 4;
const tools = [
  worker.asTool({
    toolName: 'worker',
    toolDescription: 'Works on one part.',
    ...(stream && { onStream() {} }),
  }),
];
const lead = new Agent({ name: 'lead', instructions: LEAD, model: 'instant', tools });
const runner = new Runner();

compete(async () => {
  const result = await runner.run(lead, PROMPT, { maxTurns: 20, stream });
  if (stream) for await (const _ of result);
  return result.finalOutput;
});
