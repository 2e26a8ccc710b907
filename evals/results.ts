// The out folder: a line of results.jsonl for each attempt, and its transcript. Several invocations may share one.
import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';

/** It holds no text of an item, so it can be published. */
const Result = z.object({
  set: z.string(),
  half: z.string(),
  as: z.string(),
  id: z.string(),
  solved: z.boolean(),
  status: z.string(),
  warnings: z.array(z.string()),
  wrong_claims: z.number(),
  model_calls: z.number(),
  input_tokens: z.number(),
  output_tokens: z.number(),
  seconds: z.number(),
  cpu_seconds: z.number().optional(),
  /** The machine’s load average over the last minute, which says how far the seconds can be trusted. */
  load: z.number().optional(),
});
export type Result = z.infer<typeof Result>;
export type Key = Pick<Result, 'set' | 'half' | 'as' | 'id'>;

export const nameOf = ({ set, half, as, id }: Key): string => `${set}/${half}/${as}/${id}`;

export function readResults(out: string): Result[] {
  const path = join(out, 'results.jsonl');
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
  return lines.map((line) => Result.parse(JSON.parse(line)));
}

export function saveResult(out: string, result: Result, transcript: string): void {
  writeFileSync(join(out, `${nameOf(result)}.md`), transcript);
  appendFileSync(join(out, 'results.jsonl'), `${JSON.stringify(result)}\n`);
}

function isHeld(lock: string): boolean {
  try {
    return process.kill(Number(readFileSync(lock, 'utf8')), 0);
  } catch {
    return false;
  }
}

/** Takes an item that is neither done nor being worked on, and gives the function that lets go of it. */
export function claim(out: string, key: Key): (() => void) | undefined {
  const lock = join(out, `${nameOf(key)}.lock`);
  mkdirSync(dirname(lock), { recursive: true });
  if (existsSync(lock) && !isHeld(lock)) rmSync(lock, { force: true });
  // Linked into place, so that nobody reads a lock before it names its owner.
  const draft = `${lock}.${process.pid}`;
  writeFileSync(draft, String(process.pid));
  try {
    linkSync(draft, lock);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return undefined;
    throw error;
  } finally {
    rmSync(draft);
  }
  const release = (): void => rmSync(lock, { force: true });
  if (!readResults(out).some((result) => nameOf(result) === nameOf(key))) return release;
  release();
  return undefined;
}
