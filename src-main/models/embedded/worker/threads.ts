// How many threads the model gets. They spin while they wait for each other, so one that shares its core with other
// work slows them all. The model therefore takes every core that is free, and gives way as others get busy.
import { availableParallelism, cpus } from 'node:os';
import type { Llama } from 'node-llama-cpp';

const SAMPLE_MS = 1000;

export function mostThreads({ cpuMathCores }: Llama): number {
  return askedThreads() ?? Math.min(cpuMathCores, availableParallelism());
}

function askedThreads(): number | undefined {
  const asked = Number(process.env.MUSTER_THREADS);
  return Number.isInteger(asked) && asked > 0 ? asked : undefined;
}

/** The processor time so far that was idle or this process's own, in milliseconds. */
function timeLeftByOthers(): number {
  const { user, system } = process.cpuUsage();
  return cpus().reduce((sum, { times }) => sum + times.idle, (user + system) / 1000);
}

/** Runs `work` on as many threads as there are free cores. A context must be made outside it, or it never gets more. */
export async function onFreeCores<T>(llama: Llama, work: () => Promise<T>): Promise<T> {
  if (askedThreads()) return work();
  const most = mostThreads(llama);
  let last = { at: performance.now(), left: timeLeftByOthers() };
  const timer = setInterval(() => {
    const now = { at: performance.now(), left: timeLeftByOthers() };
    llama.maxThreads = Math.max(1, Math.min(most, Math.round((now.left - last.left) / (now.at - last.at))));
    last = now;
  }, SAMPLE_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    llama.maxThreads = most;
  }
}
