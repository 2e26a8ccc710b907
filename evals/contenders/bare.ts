// Gives an item to the model alone, in a process of its own, so that its time includes loading as a run's does.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Call, Contender } from '../item';
import { runProgram } from '../program';
import { definitionsIn } from '../python';

const Turn = z.object({
  prompt: z.string(),
  reply: z.string(),
  read: z.number(),
  written: z.number(),
  cpu: z.number(),
});
const Written = z.object({ name: z.string(), arguments: z.unknown() });

/** The first JSON object with a name, in its tags or not. */
function callIn(reply: string): Call | undefined {
  const start = reply.search(/\{\s*"name"/);
  for (let end = reply.indexOf('}', start); start >= 0 && end >= 0; end = reply.indexOf('}', end + 1)) {
    try {
      return Written.parse(JSON.parse(reply.slice(start, end + 1)));
    } catch {
      continue;
    }
  }
  return undefined;
}

export const askBare: Contender = async ({ turns, tools, codeFile }, { model, workspace, signal }) => {
  // It has no loop in which to use a result, so it is offered tools only where the call itself is judged.
  const offered = tools?.some(({ answer }) => !answer) ? tools : undefined;
  const { code, stdout, stderr, seconds } = await runProgram(
    [process.execPath, join(import.meta.dirname, 'bare-model.mjs')],
    {
      input: JSON.stringify({ file: model, turns, tools: offered, isCode: codeFile !== undefined }),
      signal,
    },
  );
  if (code !== 0 && !signal.aborted) throw new Error(`The model did not run: ${stderr}`);
  const done = stdout.split('\n').flatMap((line) => (line ? Turn.parse(JSON.parse(line)) : []));
  const last = done.at(-1)?.reply ?? '';
  if (codeFile) await writeFile(join(workspace, codeFile), await definitionsIn(last, workspace));
  return {
    status: code === 0 ? 'completed' : 'timed_out',
    answers: done.map(({ reply }) => reply),
    warnings: [],
    steps: [],
    messages: [],
    firstCall: callIn(last),
    modelCalls: done.length,
    inputTokens: done.reduce((sum, { read }) => sum + read, 0),
    outputTokens: done.reduce((sum, { written }) => sum + written, 0),
    seconds,
    cpuSeconds: done.at(-1)?.cpu,
    transcript: done.map(({ prompt, reply }) => `\n## Prompt\n${prompt}\n\n## Reply\n${reply}\n`).join(''),
  };
};
