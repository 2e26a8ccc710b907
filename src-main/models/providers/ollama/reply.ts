// Reads Ollama's streams, which are lines of JSON.
import { ReadableStream as WebStream } from 'node:stream/web';
import { z } from 'zod';
import { parseJson } from '../../../domain/attempt';
import { isRecord } from '../../../domain/record';
import type { ModelReply } from '../../../protocol/team/model';
import { linesOf } from '../../http/body';
import { IN_STREAM, ServerRefusal } from '../../http/refusal';
import { checkedChunk } from '../../http/send';
import type { ChatRequest } from '../../provider';
import { ReplyParts } from '../../reply';

const Call = z.object({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});
const Tokens = z.number().nonnegative().nullish();
const Chunk = z.object({
  message: z
    .object({
      content: z.string().nullish(),
      thinking: z.string().nullish(),
      tool_calls: z.array(Call).nullish(),
    })
    .nullish(),
  done: z.boolean().nullish(),
  done_reason: z.string().nullish(),
  prompt_eval_count: Tokens,
  eval_count: Tokens,
});

function checkLine(line: string): void {
  const value = parseJson(line);
  if (value === undefined) throw new Error('the server sent a line that is no JSON');
  if (!isRecord(value)) throw new Error('the server sent a wrong chunk');
  if (value.error) throw new ServerRefusal(IN_STREAM, line);
}

/**
 * A stream for Ollama's client, which by itself would gather a line of any length. Of a reply it would also skip a
 * line that is no JSON, and so lose text unseen.
 */
export function checkedStream(body: AsyncIterable<Uint8Array>, isReply: boolean): Response {
  async function* pieces(): AsyncIterable<Uint8Array> {
    for await (const lines of linesOf(body)) {
      if (isReply) lines.forEach(checkLine);
      if (lines.length > 0) yield Buffer.from(`${lines.join('\n')}\n`);
    }
  }
  return new Response(WebStream.from(pieces()) as ReadableStream);
}

export async function readReply(
  lines: AsyncIterable<unknown>,
  onText: ChatRequest['onText'],
): Promise<ModelReply> {
  const said = new ReplyParts(onText);
  const reply: ModelReply = { parts: said.parts, input_tokens: 0, output_tokens: 0 };
  for await (const line of lines) {
    const { message, ...chunk } = checkedChunk(Chunk, line);
    said.write('thinking', message?.thinking);
    said.write('text', message?.content);
    for (const { id, function: call } of message?.tool_calls ?? [])
      said.call({ id, name: call.name, arguments: call.arguments ?? {} });
    if (!chunk.done) continue;
    reply.input_tokens = chunk.prompt_eval_count ?? 0;
    reply.output_tokens = chunk.eval_count ?? 0;
    if (chunk.done_reason === 'length') reply.cut_short = true;
  }
  return reply;
}
