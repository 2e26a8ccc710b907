// Reads Ollama's streamed reply. Its client would gather a line of any length, and takes any JSON for a chunk.
import { z } from 'zod';
import type { ModelReply } from '../protocol/model';
import { checkCallCount, forEachLine } from './body';
import { addPiece, checkReplySize, messageIn, readChunk } from './http';
import type { ChatRequest } from './provider';

const Call = z.object({ function: z.object({ name: z.string(), arguments: z.unknown().optional() }) });
const Tokens = z.number().nonnegative().nullish();
const Chunk = z.object({
  error: z.unknown().optional(),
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

export async function readReply(
  body: AsyncIterable<Uint8Array> | null,
  onText: ChatRequest['onText'],
): Promise<ModelReply> {
  const reply: ModelReply = { text: '', tool_calls: [], input_tokens: 0, output_tokens: 0 };
  let callChars = 0;
  let ended = false;
  await forEachLine(body, (line) => {
    if (ended || !line.trim()) return;
    const { error, message, ...chunk } = readChunk(Chunk, line);
    if (error) throw new Error(messageIn(error));
    addPiece(reply, onText, { text: message?.content, thinking: message?.thinking });
    for (const { function: call } of message?.tool_calls ?? [])
      checkCallCount(reply.tool_calls.push({ name: call.name, arguments: call.arguments ?? {} }));
    if (message?.tool_calls?.length) checkReplySize((callChars += line.length));
    if (!chunk.done) return;
    ended = true;
    reply.input_tokens = chunk.prompt_eval_count ?? 0;
    reply.output_tokens = chunk.eval_count ?? 0;
    if (chunk.done_reason === 'length') reply.cut_short = true;
  });
  if (!ended) throw new Error('the stream ended before the reply did');
  return reply;
}
