// A run as a file. It crosses the API in pieces, so that no message and no single task grows with the run.
import type { Api, Input } from '../protocol/api';
import type { RunSummary } from '../protocol/events/events';
import { MAX } from '../protocol/limits';
import { fail } from './problem';

export async function exportTrace(
  api: Api,
  wanted: Input<'export.begin'>,
): Promise<{ file_name: string; note?: string; pieces: AsyncIterable<string> }> {
  const { job_id, file_name, note } = await api.call('export.begin', wanted);
  async function* pieces(): AsyncIterable<string> {
    for (;;) {
      const piece = await api.call('export.next', { job_id });
      if (piece === null) return;
      yield piece;
    }
  }
  return { file_name, note, pieces: pieces() };
}

/** Nothing is stored unless the whole text is a valid trace. */
export async function importTrace(api: Api, pieces: AsyncIterable<string>): Promise<RunSummary> {
  const job = await api.call('import.begin', {});
  for await (const piece of pieces) {
    for (let at = 0; at < piece.length; at += MAX.tracePieceChars)
      await api.call('import.add', { ...job, text: piece.slice(at, at + MAX.tracePieceChars) });
  }
  return api.call('import.end', job);
}

export function checkTraceSize(size: number): void {
  if (size > MAX.traceChars)
    fail('too_large', `A trace to import may have at most ${MAX.traceChars / 2 ** 20} MiB.`);
}
