// The model alone, through node-llama-cpp and its own chat template. It reads a job, and prints a line for each turn.
import { availableParallelism } from 'node:os';
import { json } from 'node:stream/consumers';
import { JinjaTemplateChatWrapper, LlamaLogLevel, getLlama } from 'node-llama-cpp';

const CONTEXT_TOKENS = 4096;
const REPLY_TOKENS = 1024;
const END_OF_CALL = '</tool_call>';

/** A function in a closed block. What follows it is talk, which can take minutes. */
const WHOLE_CODE = /^```.*\n[^]*\bdef [^]*\n```/m;

const { file, turns, tools, isCode } =
  /** @type {{ file: string, turns: string[], tools?: object[], isCode: boolean }} */ (
    await json(process.stdin)
  );

const llama = await getLlama({ build: 'never', progressLogs: false, logLevel: LlamaLogLevel.error });
// As many as the embedded provider takes on an idle machine.
const threads = Number(process.env.MUSTER_THREADS) || Math.min(llama.cpuMathCores, availableParallelism());
llama.maxThreads = threads;
const model = await llama.loadModel({ modelPath: file });
const sequence = (await model.createContext({ contextSize: CONTEXT_TOKENS, threads })).getSequence();
const wrapper = new JinjaTemplateChatWrapper({
  template: model.fileInfo.metadata.tokenizer.chat_template ?? '',
  reasoning: false,
  additionalRenderParameters: {
    enable_thinking: false,
    ...(tools && { xml_tools: tools.map((tool) => JSON.stringify(tool)) }),
  },
});

/** @type {import('node-llama-cpp').ChatHistoryItem[]} */
const history = [];
for (const text of turns) {
  history.push({ type: 'user', text });
  const { contextText } = wrapper.generateContextState({
    chatHistory: [...history, { type: 'model', response: [] }],
  });
  const prompt = contextText.tokenize(model.tokenizer);
  await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
  /** @type {import('node-llama-cpp').Token[]} */
  const written = [];
  for await (const token of sequence.evaluate(prompt.slice(sequence.nextTokenIndex), { temperature: 0 })) {
    written.push(token);
    if (written.length === REPLY_TOKENS || model.detokenize(written.slice(-8), true).includes(END_OF_CALL))
      break;
    if (isCode && WHOLE_CODE.test(model.detokenize(written, true))) break;
  }
  const reply = model.detokenize(written, true).trim();
  history.push({ type: 'model', response: [reply] });
  console.log(
    JSON.stringify({
      prompt: model.detokenize(prompt, true),
      reply,
      read: prompt.length,
      written: written.length,
      cpu: (process.cpuUsage().user + process.cpuUsage().system) / 1e6,
    }),
  );
}
await llama.dispose();
