// The chat completions format: writing a request, and reading its streamed reply.
import { z } from 'zod';
import { callsIn, resultsIn, textIn, thinkingIn } from '../domain/parts';
import type { ChatMessage, JsonSchema, ModelReply } from '../protocol/model';
import { checkCallCount } from './body';
import { estimateTokens } from './budget';
import { checkedChunk, messageIn } from './http';
import type { ChatRequest } from './provider';
import { isRecord, parseLoosely } from './repair';
import { ReplyParts, checkReplySize } from './reply';

/** Hosted services want an object at a schema's top, so a list of calls goes under this key. */
const WRAPPER = 'next';

/** A skill's name may have dots, and a function's may not. */
const wireName = (name: string): string => name.replace(/[^\w-]/g, '_').slice(0, 64);

function writeMessages(messages: ChatMessage[]): object[] {
  return messages.flatMap(({ role, parts }): object[] => {
    if (role === 'tool')
      return resultsIn(parts).map(({ call_id, text }) => ({ role, content: text, tool_call_id: call_id }));
    const calls = callsIn(parts).map(({ id, name, arguments: given }) => ({
      id,
      type: 'function',
      function: {
        name: wireName(name),
        arguments: JSON.stringify(isRecord(given) ? given : { arguments: given }),
      },
    }));
    return [{ role, content: textIn(parts), tool_calls: calls.length > 0 ? calls : undefined }];
  });
}

function writeSchema(format: JsonSchema): JsonSchema {
  if (format.type !== 'array') return format;
  return {
    type: 'object',
    properties: { [WRAPPER]: format },
    required: [WRAPPER],
    additionalProperties: false,
  };
}

export function writeRequest({
  capabilities,
  messages,
  tools,
  format,
}: ChatRequest): Record<string, unknown> {
  return {
    model: capabilities.name,
    messages: writeMessages(messages),
    tools: tools?.map((tool) => ({ type: 'function', function: { ...tool, name: wireName(tool.name) } })),
    response_format: format && {
      type: 'json_schema',
      json_schema: { name: 'reply', schema: writeSchema(format) },
    },
    stream: true,
    stream_options: { include_usage: true },
  };
}

const Fragment = z.object({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
});
const Piece = z.object({
  content: z.string().nullish(),
  refusal: z.string().nullish(),
  reasoning: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  tool_calls: z.array(Fragment).nullish(),
});
const Tokens = z.number().nonnegative().nullish();
const Chunk = z.object({
  error: z.unknown().optional(),
  choices: z
    .array(
      z.object({ delta: Piece.nullish(), message: Piece.nullish(), finish_reason: z.string().nullish() }),
    )
    .nullish(),
  usage: z.object({ prompt_tokens: Tokens, completion_tokens: Tokens }).nullish(),
});

interface OpenCall {
  index?: number | null;
  id?: string | null;
  name: string;
  written: string;
}

/** Puts one reply together from its chunks. */
export class ReplyReader {
  private readonly said: ReplyParts;
  private readonly reply: ModelReply;
  private readonly calls: OpenCall[] = [];
  private callChars = 0;
  private ended = false;

  constructor(private readonly request: ChatRequest) {
    this.said = new ReplyParts(request.onText);
    this.reply = { parts: this.said.parts, input_tokens: 0, output_tokens: 0 };
  }

  /** `data` is one server-sent event, or the whole body from a server that does not stream. */
  read(data: string): void {
    if (data.trim() === '[DONE]') return void (this.ended = true);
    const { error, choices, usage } = checkedChunk(Chunk, JSON.parse(data));
    if (error) throw new Error(messageIn(error));
    const { reply } = this;
    reply.input_tokens = usage?.prompt_tokens ?? reply.input_tokens;
    reply.output_tokens = usage?.completion_tokens ?? reply.output_tokens;
    const { delta, message, finish_reason } = choices?.[0] ?? {};
    const piece = delta ?? message;
    this.said.write('thinking', piece?.reasoning_content || piece?.reasoning);
    this.said.write('text', piece?.content || piece?.refusal);
    for (const fragment of piece?.tool_calls ?? []) this.addFragment(fragment);
    if (piece?.tool_calls?.length) this.request.onProgress?.();
    if (finish_reason === 'error') throw new Error('the server ended it with an error');
    if (finish_reason === 'length') reply.cut_short = true;
    if (finish_reason || message) this.ended = true;
  }

  finish(): ModelReply {
    if (!this.ended) throw new Error('the stream ended before the reply did');
    const { reply, calls, request } = this;
    if (reply.input_tokens + reply.output_tokens === 0) {
      // A run's token limit must hold on a server that counts nothing, too.
      reply.input_tokens = estimateTokens(JSON.stringify([request.messages, request.tools]));
      reply.output_tokens = estimateTokens(
        [textIn(reply.parts), thinkingIn(reply.parts), ...calls.map(({ written }) => written)].join(''),
      );
      reply.estimated = true;
    }
    for (const { id, name, written } of calls) {
      const known = request.tools?.find((tool) => wireName(tool.name) === name)?.name;
      this.said.call({ id, name: known ?? name, arguments: argumentsIn(written) });
    }
    const text = reply.parts.find((part) => part.type === 'text');
    const chosen = text && request.format?.type === 'array' ? parseLoosely(text.text) : undefined;
    if (text && isRecord(chosen) && WRAPPER in chosen) text.text = JSON.stringify(chosen[WRAPPER]);
    return reply;
  }

  /** Servers mark a new call by a new index, by a new id under the same index, or only by giving a name. */
  private addFragment({ index, id, function: part }: z.infer<typeof Fragment>): void {
    const unmarked = !id && typeof index !== 'number';
    let call = this.calls.findLast((one) =>
      unmarked ? !part?.name : (index ?? one.index) === one.index && (!id || id === one.id || !part?.name),
    );
    if (!call) checkCallCount(this.calls.push((call = { index, id, name: '', written: '' })));
    const given = part?.arguments ?? '';
    const text = typeof given === 'string' ? given : JSON.stringify(given);
    call.name ||= part?.name ?? '';
    call.written += text;
    checkReplySize((this.callChars += text.length + 1));
  }
}

/** Text that is no JSON is kept as it is, for the agent to repair or to explain to the model. */
function argumentsIn(written: string): unknown {
  try {
    return JSON.parse(written.trim() || '{}');
  } catch {
    return written;
  }
}
