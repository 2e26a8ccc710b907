// The driver cannot interrupt a statement, so a thread ends the whole process. A skill host serves one call at a time.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

const MOST = { seconds: 10, bytes: 2 ** 30 };

/** The runner reports what the process last printed. */
const WATCH = `
  const { seconds, bytes } = require('node:worker_threads').workerData;
  const [began, used] = [Date.now(), process.memoryUsage.rss()];
  const timer = setInterval(() => {
    const isLate = Date.now() - began > seconds * 1000;
    if (!isLate && process.memoryUsage.rss() - used < bytes) return;
    clearInterval(timer);
    const limit = isLate ? seconds + ' seconds' : bytes / 2 ** 30 + ' GiB of memory';
    require('node:fs').writeSync(2, 'The query was stopped at its limit of ' + limit + '. Write a simpler one.\\n');
    setTimeout(() => process.kill(process.pid, 'SIGKILL'), 200);
  }, 100);`;

export async function withinLimits<Value>(work: () => Value): Promise<Value> {
  const worker = new Worker(WATCH, { eval: true, workerData: MOST, execArgv: [] });
  try {
    await once(worker, 'online');
    return work();
  } finally {
    await worker.terminate();
  }
}
