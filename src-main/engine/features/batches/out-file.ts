// Puts a file of results in place, whole, and never over something that the batch did not write.
import { chmod, mkdir, readdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { rename } from '../../../disk/held-files';
import { newId } from '../../../bus/ids';
import { fail, toProblem } from '../../../domain/problem';
import { waitOf } from '../../../domain/run/waits';
import { detailsOf } from '../../runs/result';
import type { Jobs } from '../../threads';
import type { jobs } from './jobs';
import type { Parts } from './parts';
import { formatOfResults, freePath } from './paths';
import { openRunOf } from './rows';

export type BatchJobs = Jobs<typeof jobs>;

export const batchThread = ({ threads }: Parts): BatchJobs => threads.own('features/batches');

export async function onThread<Value>(
  parts: Parts,
  work: (thread: BatchJobs) => Promise<Value>,
): Promise<Value> {
  const thread = batchThread(parts);
  return work(thread).finally(() => thread.close());
}

function pausedRows(parts: Parts, id: string): Record<number, object> {
  const rows = parts.store.batches.rows(id, { state: 'started' }).flatMap((row) => {
    const run = openRunOf(parts, id, row);
    const state = run?.status === 'paused' && parts.runs.stateOf(run.run_id);
    if (!state || !waitOf(state)) return [];
    const { run_id, chat_id, status, answer, error } = run;
    return [[row.position, { run_id, status, answer, error, chat_id, ...detailsOf(state) }]];
  });
  return Object.fromEntries(rows) as Record<number, object>;
}

/** Removes the drafts that a kill has left beside the file. Only the batch's owner may. */
export async function sweepDrafts(path: string): Promise<void> {
  const isDraft = (name: string): boolean =>
    name.replace(/\.[\da-f]{12}\.part$/, '/') === `.${basename(path)}/`;
  const names = await readdir(dirname(path)).catch(() => []);
  for (const name of names.filter(isDraft)) await rm(join(dirname(path), name), { force: true });
}

/** A file that somebody has changed since the last time is kept under another name, which a note gives. */
export async function saveResults(parts: Parts, thread: BatchJobs, id: string, path: string): Promise<void> {
  const { batches } = parts.store;
  const { columns, fields } = batches.get(id);
  const format = formatOfResults(path);
  const draft = join(dirname(path), `.${basename(path)}.${newId()}.part`);
  try {
    await mkdir(dirname(path), { recursive: true });
    const layout = { columns, fields, paused: pausedRows(parts, id) };
    const hash = await thread.ask('write', { batch_id: id, path: draft, format, layout });
    const there = await stat(path).catch(() => undefined);
    const found = there?.size ? await thread.ask('hash', path) : undefined;
    const { written, notes } = batches.get(id);
    if (found && found !== hash && !written[path]?.includes(found)) {
      const kept = freePath(path, '-changed', format);
      await rename(path, kept);
      batches.change(id, {
        notes: [...notes, `${basename(path)} had been changed, and is kept as ${basename(kept)}.`],
      });
      written[kept] = [];
    }
    // Recorded first, with the file that it replaces: after a kill, either may be there.
    batches.change(id, { written: { ...written, [path]: [hash, found ?? hash] } }, { synced: true });
    if (there) await chmod(draft, there.mode);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    fail('save_failed', `The results cannot be written to ${path}: ${toProblem(error).message}`, {
      retryable: true,
      hint: 'They are kept in Muster. If a program has the file open, close it there, and go on with the batch.',
    });
  }
}
