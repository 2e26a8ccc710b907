// The reading thread's entry.
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { toProblem } from '../../domain/problem';
import { JournalReader } from '../../journal/reader';
import type { Result } from '../../protocol/problem';
import { TimelineQueries } from '../../trace/outlines';
import { JOBS, type JobName } from '../features/timeline/jobs';
import type { Order } from '../job-thread';

const home: string = workerData;
const source = new JournalReader(join(home, 'journal.sqlite'));
const library = new TimelineQueries(source, join(home, 'outlines'));
void library.sweep().catch(() => undefined);

async function perform(name: JobName, input: unknown): Promise<Result<unknown>> {
  try {
    return { ok: true, value: await JOBS[name]({ source, library }, input as never) };
  } catch (error) {
    return { ok: false, problem: toProblem(error) };
  }
}

parentPort?.on('message', async (order: Order<JobName>) => {
  if (order !== 'close')
    return parentPort?.postMessage({ id: order.id, result: await perform(order.name, order.input) });
  await library.settled();
  // A search that is under way ends at its next read.
  source.close();
  parentPort?.close();
});
