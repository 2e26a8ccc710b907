// Gives a lookup job to another framework, with the same agents, tools and server.
import { join } from 'node:path';
import { z } from 'zod';
import type { Attempt, Item, Setting } from '../item';
import { runProgram } from '../program';
import { meter } from './meter';

const Printed = z.object({
  answer: z.string().nullable(),
  error: z.string().nullable(),
  seconds: z.number(),
  steps: z.array(
    z.object({ agent: z.string(), name: z.string(), arguments: z.unknown(), result: z.string().optional() }),
  ),
});

export async function askPeer(framework: string, item: Item, setting: Setting): Promise<Attempt> {
  const { model, ollama = '', python, folder, services, signal } = setting;
  const { url, counts, close } = await meter(ollama);
  const input = JSON.stringify({
    url,
    model,
    services,
    agents: item.team,
    tools: item.tools,
    prompt: item.turns[0],
  });
  const command = [python, '-B', join(import.meta.dirname, '../peers/run.py'), framework];
  const env = {
    ...process.env,
    HOME: folder,
    HTTP_PROXY: services,
    HTTPS_PROXY: services,
    NO_PROXY: '127.0.0.1',
  };
  const ended = await runProgram(command, { input, cwd: folder, env, signal }).finally(close);
  const common = { ...counts, warnings: [], messages: [] };
  if (signal.aborted)
    return { ...common, status: 'timed_out', answers: [], steps: [], seconds: ended.seconds };
  if (ended.code !== 0) throw new Error(`${framework} did not run: ${ended.stderr}`);
  const { answer, error, seconds, steps } = Printed.parse(
    JSON.parse(ended.stdout.trim().split('\n').at(-1) ?? ''),
  );
  return {
    ...common,
    status: answer === null ? 'failed' : 'completed',
    answers: answer === null ? [] : [answer],
    steps,
    seconds,
    transcript: counts.transcript + (error === null ? '' : `\n## The run's error\n${error}\n`),
  };
}
