// The entry of each of the engine's threads. It loads a folder's jobs when the first of them is asked for.
import { workerData } from 'node:worker_threads';
import { fail } from '../domain/problem';
import { journalIn } from '../journal/folder';
import { JournalReader } from '../journal/reader';
import { serveJobs } from '../rpc/job-thread';
import type { Job, JobTable, ThreadData } from './threads';

const TABLES = import.meta.glob<JobTable>('./**/jobs.ts', { import: 'jobs' });

const { home, finishesJobs }: ThreadData = workerData;
let reader: JournalReader | undefined;
const journal = (): JournalReader => (reader ??= new JournalReader(journalIn(home)));
const loaded = new Map<string, ReturnType<JobTable>>();

async function perform({ folder, name, input }: Job): Promise<unknown> {
  const table = await TABLES[`./${folder}/jobs.ts`]?.();
  if (table && !loaded.has(folder)) loaded.set(folder, table({ home, journal }));
  const job = loaded.get(folder)?.[name] ?? fail('internal', `${folder} has no job "${name}".`);
  return job(input as never);
}

serveJobs(perform, async (answered) => {
  if (finishesJobs) await answered;
  for (const jobs of loaded.values()) await jobs.close?.(undefined as never);
  // A job that is still under way ends at its next read.
  reader?.close();
});
