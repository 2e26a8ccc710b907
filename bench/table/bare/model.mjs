// node-llama-cpp alone, with its defaults, on all cores and with one context. It prints its figures as it gets them.
import { LlamaChatSession, LlamaLogLevel, getLlama } from 'node-llama-cpp';

const { file, systemPrompt, first, story, copy } =
  /** @type {{ file: string, systemPrompt: string, first: [string, number], story: [string, number], copy: [string, number] }} */ (
    JSON.parse(process.argv[2] ?? '')
  );
const TOGETHER = { agents: 4, tokens: 12 };

const llama = await getLlama({ build: 'never', progressLogs: false, logLevel: LlamaLogLevel.error });
const threads = (llama.maxThreads = llama.cpuMathCores);
const model = await llama.loadModel({ modelPath: file });
const context = await model.createContext({ contextSize: 4096, threads });
const session = new LlamaChatSession({ contextSequence: context.getSequence(), systemPrompt });

/** @type {(job: [string, number]) => Promise<number>} Tokens a second, from the first on. */
async function rateOf([prompt, maxTokens]) {
  /** @type {number[]} */
  const times = [];
  session.resetChatHistory();
  await session.prompt(prompt, {
    maxTokens,
    repeatPenalty: false,
    budgets: { thoughtTokens: 0 },
    onResponseChunk: ({ tokens }) => times.push(...tokens.map(() => performance.now())),
  });
  return ((times.length - 1) * 1000) / ((times.at(-1) ?? 0) - (times[0] ?? 0));
}

await rateOf(first);
const firstMs = performance.now();
const [writing, copying] = [await rateOf(story), await rateOf(copy)];
const megabytes = process.memoryUsage.rss() / 1e6;

await context.dispose();
const shared = await model.createContext({ contextSize: 256, sequences: TOGETHER.agents, threads });
const began = performance.now();
await Promise.all(
  Array.from({ length: TOGETHER.agents }, async () => {
    const tokens = shared.getSequence().evaluate(model.tokenize('Once'), { yieldEogToken: true });
    for (let count = 0; count < TOGETHER.tokens; count++) await tokens.next();
  }),
);
const together = (TOGETHER.agents * TOGETHER.tokens * 1000) / (performance.now() - began);
console.log(JSON.stringify({ firstMs, writing, copying, megabytes, together }));
process.exit(0);
