// The entry of a clerk's thread.
import { parentPort, workerData } from 'node:worker_threads';
import { type Result, toProblem } from '../../protocol/problem';
import { Desk } from './desk';

const desk = new Desk(workerData as string);

parentPort?.on('message', ({ name, input }: { name: keyof Desk; input: unknown[] }) => {
  let result: Result<unknown>;
  try {
    result = { ok: true, value: Reflect.apply(desk[name], desk, input) };
  } catch (error) {
    result = { ok: false, problem: toProblem(error) };
  }
  parentPort?.postMessage(result);
});
