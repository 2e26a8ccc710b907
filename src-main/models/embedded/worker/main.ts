// The model process. Native code runs here alone, so a crash in it costs one model call and nothing else.
import { rmSync } from 'node:fs';
import { attempt } from '../../../domain/attempt';
import { resultOf } from '../../../domain/problem';
import { Pacer } from '../../pacer';
import type { FromWorker, Piece, ToWorker } from '../wire';
import { SCRATCH } from './scratch';

// A plain exit would wait for llama.cpp's threads, which may be in the middle of a long prompt.
function end(): void {
  attempt(() => rmSync(SCRATCH, { recursive: true, force: true }));
  process.kill(process.pid, 'SIGKILL');
}
process.on('disconnect', end);
if (!process.connected) end();

const running = new Map<number, AbortController>();
const post = (message: FromWorker): void => void process.send?.(message, () => undefined);

process.on('message', async ({ id, job }: ToWorker) => {
  if (!job) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  let gathered: Piece = {};
  const pacer = new Pacer(() => {
    post({ id, piece: gathered });
    gathered = {};
  });
  function onPiece({ thinking = '', text = '' }: Piece): void {
    gathered = { thinking: (gathered.thinking ?? '') + thinking, text: (gathered.text ?? '') + text };
    pacer.gathered(thinking + text);
  }
  // Loaded here, so that a missing or broken package becomes the job's answer.
  const work = async (): Promise<unknown> =>
    (await import('./jobs')).perform(job, controller.signal, onPiece);
  const result = await resultOf(work, 'model_failed');
  pacer.flush();
  post({ id, result });
  running.delete(id);
});
