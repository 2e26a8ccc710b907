// What it costs to show a running turn: the processor time of all the app's processes, which a local model then lacks.
// A scripted model is silent, and then writes Markdown at 12 tokens a second. The window has no GPU. It needs Linux.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished, test } from 'vitest';
import { button, field, send, shot } from '../e2e/kit/app/steps';
import { descendantsOf } from '../e2e/kit/processes';
import { startModel } from '../e2e/kit/scripted-model';
import { teamFrom } from '../e2e/kit/team-builder';
import { processorTimeOf, sum } from './table/processes';
import { windowWith } from './window';

const TOKENS_A_SECOND = 12;
const SAMPLE_MS = 6000;
const part = (
  day: number,
) => `On day ${day} the keeper climbed the **ninety steps**, and lit the lamp before boat ${day} came home.

- She wound the clockwork ${day} times.
- She wrote the weather on page ${day} of her log.

\`\`\`python
def flashes(seconds):
    return seconds // ${day}
\`\`\`

`;
const parts = (from: number, count: number) =>
  Array.from({ length: count }, (_, at) => part(from + at)).join('');

/** Chromium's processes are forked from one, and differ only in their threads. */
function kindOf(pid: number): string {
  if (readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('agent.js')) return 'agent';
  const threads = readdirSync(`/proc/${pid}/task`)
    .map((id) => readFileSync(`/proc/${pid}/task/${id}/comm`))
    .join();
  if (threads.includes('VizCompositor')) return 'compositor';
  return threads.includes('Compositor\n') ? 'page' : 'main and others';
}

async function printShare(what: string, begin?: () => Promise<void>): Promise<void> {
  const pids = descendantsOf(process.pid);
  const read = () => pids.map((pid) => (existsSync(`/proc/${pid}`) ? processorTimeOf(pid) : Number.NaN));
  const before = read();
  await Promise.all([begin?.(), sleep(SAMPLE_MS)]);
  const shares = new Map<string, number>();
  for (const [at, ms] of read().entries())
    if (ms > before[at]) {
      const kind = kindOf(pids[at]);
      shares.set(kind, (shares.get(kind) ?? 0) + (100 * (ms - before[at])) / SAMPLE_MS);
    }
  const each = [...shares].map(([kind, share]) => `${kind} ${share.toFixed(1)}`);
  console.log(`${what}: ${sum([...shares.values()]).toFixed(1)}% of a core (${each.join(', ')})`);
}

test('a running turn', async () => {
  const unwritten: string[] = [];
  const write = (text: string) => unwritten.push(...text.match(/[^]{1,4}/g)!);
  const model = await startModel(async function* ({ signal }) {
    for (; !signal.aborted; await sleep(1000 / TOKENS_A_SECOND)) yield* unwritten.splice(0, 1);
  });
  onTestFinished(() => model.close());
  const { page } = await windowWith(
    teamFrom({ model: { name: 'scripted', base_url: model.url }, agents: ['lead'] }),
  );
  await send(page, 'Tell a long story about a lighthouse.');
  await sleep(4000);
  await printShare('While the model reads its prompt');
  write(parts(1, 2));
  await sleep(1000);
  await printShare('The start of an answer');
  await shot(page, 'streaming');
  unwritten.splice(0, Infinity, unwritten.join('') + parts(3, 30));
  write(parts(40, 3));
  await sleep(1000);
  await printShare('After 7,000 characters');
  await shot(page, 'streaming-long');
  await button(page, 'Stop').click();
  await button(page, 'New chat').click();
  await field(page, 'Message').fill('Tell another.');
  await sleep(1000);
  await printShare('A new turn, from the key press on', () => page.keyboard.press('Enter'));
});
