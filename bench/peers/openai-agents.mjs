// The worker is a tool of the lead. Tracing is off, and nothing is stored.
import { Agent, OpenAIProvider, Runner, setDefaultModelProvider, setTracingDisabled } from '@openai/agents';
import { LEAD, PROMPT, WORKER, baseURL, compete } from './contender.mjs';

setTracingDisabled(true);
setDefaultModelProvider(new OpenAIProvider({ baseURL, apiKey: 'none', useResponses: false }));
const worker = new Agent({ name: 'worker', instructions: WORKER, model: 'instant' });
const tools = [worker.asTool({ toolName: 'worker', toolDescription: 'Works on one part.' })];
const lead = new Agent({ name: 'lead', instructions: LEAD, model: 'instant', tools });
const runner = new Runner();

compete(async () => (await runner.run(lead, PROMPT, { maxTurns: 20 })).finalOutput);
