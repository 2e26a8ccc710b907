// Bounds and checks for Ollama's client, which would gather a line of any length, and takes any JSON for a chunk.
import { z } from 'zod';
import { isRecord } from '../../../domain/record';
import type { ModelReply } from '../../../protocol/team/model';
import { byLines, wholeOf } from '../../http/body';
import { IN_STREAM, Refusal } from '../../http/refusal';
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

/** The client would skip a line that is no JSON, and with it a piece of the reply, or the error. */
async function* checkedLines(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let unfinished = '';
  const decoder = new TextDecoder();
  for await (const bytes of byLines(body)) {
    const lines = (unfinished + decoder.decode(bytes, { stream: true })).split('\n');
    unfinished = lines.pop() ?? '';
    lines.forEach(checkLine);
    yield bytes;
  }
  checkLine(unfinished);
}

function checkLine(line: string): void {
  if (line.trim() === '') return;
  let chunk: unknown;
  try {
    chunk = JSON.parse(line);
  } catch {
    throw new Error('the server sent a line that is no JSON');
  }
  if (isRecord(chunk) && chunk.error) throw new Refusal(IN_STREAM, line);
}

/** As much of a fetch response as the client reads. */
export function responseFor(body: AsyncIterable<Uint8Array>, isChat = true): Response {
  const getReader = (): object => {
    const lines = isChat ? checkedLines(body) : byLines(body);
    return { read: () => lines.next(), releaseLock: () => undefined };
  };
  return { ok: true, body: { getReader }, json: async () => JSON.parse(await wholeOf(body)) } as Response;
}

/** The client ends the chunks at the last one, and throws if there is none. */
async function* checked(chunks: AsyncIterable<unknown>): AsyncIterable<z.output<typeof Chunk>> {
  try {
    for await (const chunk of chunks) yield checkedChunk(Chunk, chunk);
  } catch (error) {
    // It trips over a line of JSON that is no object.
    throw error instanceof TypeError ? new Error('the server sent a wrong chunk') : error;
  }
}

export async function readReply(
  chunks: AsyncIterable<unknown>,
  onText: ChatRequest['onText'],
): Promise<ModelReply> {
  const said = new ReplyParts(onText);
  const reply: ModelReply = { parts: said.parts, input_tokens: 0, output_tokens: 0 };
  for await (const { message, ...chunk } of checked(chunks)) {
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
