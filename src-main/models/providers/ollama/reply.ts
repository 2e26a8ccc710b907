// Reads Ollama's streams, which are lines of JSON.
import { z } from 'zod';
import { parseJson } from '../../../domain/attempt';
import { recordOf } from '../../../domain/record';
import type { ModelReply } from '../../../protocol/team/model';
import { linesOf } from '../../http/body';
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

function valueIn(line: string): unknown {
  const value = parseJson(line);
  if (value === undefined) throw new Error('the server sent a line that is no JSON');
  if (recordOf(value).error) throw new Refusal(IN_STREAM, line);
  return value;
}

/** The values up to the one that ends the stream. Nothing is passed on of lines that arrive together with an error. */
export async function* streamOf(body: AsyncIterable<Uint8Array>, read = valueIn): AsyncIterable<unknown> {
  for await (const lines of linesOf(body)) {
    for (const value of lines.map((line) => read(line))) {
      yield value;
      const { done, status } = recordOf(value);
      if (done || status === 'success') return;
    }
  }
  throw new Error('Did not receive done or success response in stream.');
}

export async function readReply(
  body: AsyncIterable<Uint8Array>,
  onText: ChatRequest['onText'],
): Promise<ModelReply> {
  const said = new ReplyParts(onText);
  const reply: ModelReply = { parts: said.parts, input_tokens: 0, output_tokens: 0 };
  for await (const line of streamOf(body)) {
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
