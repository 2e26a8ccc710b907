// What Linux tells of a process's memory and processor time, and which program the agents run on.
import { readFileSync, readdirSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { findElectron } from '../../scripts/electron.mjs';

export const sum = (values: number[]): number => values.reduce((all, one) => all + one, 0);

/** Megabytes of memory, with each shared page divided among the processes that share it. */
export function pssOf(pid: number): number {
  return (Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))![1]) * 1024) / 1e6;
}

/** Milliseconds that its threads have run for, from the scheduler's own count of nanoseconds. */
export function processorTimeOf(pid: number): number {
  const read = (thread: string): string => readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8');
  return sum(readdirSync(`/proc/${pid}/task`).map((thread) => Number.parseInt(read(thread)))) / 1e6;
}

export function childrenOf(pid: number): number[] {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
}

/** Prints the processor time that each group of processes takes for one of the `count` things that `work` does. */
export async function printCost(
  what: string,
  groups: Record<string, number[]>,
  count: number,
  work: () => Promise<unknown>,
): Promise<void> {
  const read = (): number[] => Object.values(groups).map((pids) => sum(pids.map(processorTimeOf)));
  const before = read();
  await work();
  const each = read().map(
    (ms, at) => `${Object.keys(groups)[at]} ${((ms - before[at]!) / count).toFixed(2)}`,
  );
  console.log(`Processor time for ${what}, in ms: ${each.join(', ')}`);
}

export function electronPath(): string {
  const electron = findElectron();
  if ('obstacle' in electron) throw new Error(`This benchmark needs Electron, but ${electron.obstacle}.`);
  return electron.path;
}

/** Until the test ends, this process forks Electron as Node, as the app does, and not Node, as the CLI does. */
export function forkElectron(): void {
  const { execPath } = process;
  process.execPath = electronPath();
  onTestFinished(() => void (process.execPath = execPath));
}
