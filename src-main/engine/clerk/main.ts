// The entry of a clerk's thread.
import { parentPort, workerData } from 'node:worker_threads';
import { toProblem } from '../../domain/problem';
import type { Result } from '../../protocol/problem';
import { Desk } from '../features/trace-files/jobs';

const desk = new Desk(workerData as string);

async function answer({ name, input }: { name: keyof Desk; input: unknown[] }): Promise<void> {
  let result: Result<unknown>;
  try {
    result = { ok: true, value: await Reflect.apply(desk[name], desk, input) };
  } catch (error) {
    result = { ok: false, problem: toProblem(error) };
  }
  parentPort?.postMessage(result);
}

// Answers are matched to calls by their order.
let last = Promise.resolve();
parentPort?.on(
  'message',
  (call: Parameters<typeof answer>[0]) => void (last = last.then(() => answer(call))),
);
