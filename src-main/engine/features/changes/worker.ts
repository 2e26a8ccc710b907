// The entry of the thread that works on file versions.
import { parentPort, workerData } from 'node:worker_threads';
import { toProblem } from '../../../domain/problem';
import { journalIn } from '../../../journal/folder';
import { JournalReader } from '../../../journal/reader';
import type { Result } from '../../../protocol/problem';
import { VersionStore } from '../../../workspace/versions/store';
import type { Order } from '../../job-thread';
import { JOBS } from './jobs';

const home: string = workerData;
const journal = new JournalReader(journalIn(home));
const running = new Set<Promise<void>>();

async function perform(name: keyof typeof JOBS, input: unknown): Promise<Result<unknown>> {
  try {
    return {
      ok: true,
      value: await VersionStore.use<unknown>(home, (store) => JOBS[name]({ store, journal }, input as never)),
    };
  } catch (error) {
    return { ok: false, problem: toProblem(error) };
  }
}

parentPort?.on('message', async (order: Order<keyof typeof JOBS>) => {
  if (order === 'close') {
    await Promise.all(running);
    journal.close();
    return parentPort?.close();
  }
  const job = perform(order.name, order.input).then((result) =>
    parentPort?.postMessage({ id: order.id, result }),
  );
  running.add(job);
  await job;
  running.delete(job);
});
