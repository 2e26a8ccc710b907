import { z } from 'zod';
import { compiled } from '../domain/compiled';
import { isTooDeep } from '../domain/nesting';
import { fail, toProblem } from '../domain/problem';
import { AgentFrame } from '../protocol/frames/agent';
import { MAX } from '../protocol/limits';
import type { Result } from '../protocol/problem';

export function checkDepth(value: unknown, level = 1): void {
  if (isTooDeep(value, level)) fail('too_large', `A message may nest at most ${MAX.jsonDepth} levels deep.`);
}

/** ZeroMQ drops the connection on an oversized frame and tells nobody, so the sender checks first. */
export function encodeAgentFrame(frame: AgentFrame): string {
  checkDepth(frame);
  const text = JSON.stringify(frame);
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX.frameBytes) {
    fail('too_large', `A message of ${bytes} bytes is over the limit of ${MAX.frameBytes}.`, {
      hint: 'Put large content in a workspace file, and send the file.',
    });
  }
  return text;
}

export function decodeAgentFrame(text: string): Result<AgentFrame> {
  try {
    const value: unknown = JSON.parse(text);
    checkDepth(value);
    const parsed = compiled(AgentFrame).safeParse(value);
    if (!parsed.success) fail('bad_input', z.prettifyError(parsed.error));
    return { ok: true, value: parsed.data };
  } catch (error) {
    return { ok: false, problem: toProblem(error, 'bad_input') };
  }
}
