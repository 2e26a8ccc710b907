// Reads the AI SDK's stream into a reply.
import type { LanguageModelV3StreamPart } from '@ai-sdk/provider';
import { parseJson } from '../../domain/attempt';
import { fail } from '../../domain/problem';
import { isRecord } from '../../domain/record';
import type { ModelReply, Part, ToolSpec } from '../../protocol/team/model';
import { checkCallCount } from '../http/body';
import { checkDepth } from '../http/send';
import type { ChatRequest } from '../provider';
import { ReplyParts, checkReplySize } from '../reply';
import { estimateTokens } from '../tokens';
import { portableSchema } from '../tool-schema';
import { renamed, wireKey, wireName } from './names';

type Finish = Extract<LanguageModelV3StreamPart, { type: 'finish' }>;

/** Text that is no JSON is kept as it is, for the agent to repair or to explain to the model. */
function argumentsIn(written: string, tool?: ToolSpec): unknown {
  const given = parseJson(written.trim() || '{}');
  if (given === undefined) return written;
  checkDepth(given);
  if (!tool || !isRecord(given)) return given;
  const keys = Object.keys(portableSchema(tool.parameters).properties as object);
  return renamed(given, (sent) => keys.find((key) => wireKey(key) === sent) ?? sent);
}

/** What a prompt or a reply holds, for a count of tokens. An image's bytes say nothing of its tokens. */
const countable = (parts: Part[]): string =>
  parts
    .map((part) => ('text' in part ? part.text : part.type === 'call' ? JSON.stringify(part.arguments) : ''))
    .join('');

function replyOf(
  parts: Part[],
  { finishReason, usage }: Finish,
  { messages, tools }: ChatRequest,
): ModelReply {
  const { unified, raw } = finishReason;
  if (unified === 'error') throw new Error(`the server ended it with ${raw ?? 'an error'}`);
  if (unified === 'other' && raw === undefined) throw new Error('the stream ended before the reply did');
  if (unified === 'content-filter' && parts.length === 0)
    fail('model_failed', `The service declined to reply (${raw ?? 'filtered'}).`, {
      hint: 'Word the request differently.',
    });
  const reply: ModelReply = {
    parts,
    input_tokens: Math.max(0, usage.inputTokens.total ?? 0),
    output_tokens: Math.max(0, usage.outputTokens.total ?? 0),
    cached_tokens: Math.max(0, usage.inputTokens.cacheRead ?? 0) || undefined,
    cut_short: unified === 'length' || undefined,
  };
  if (reply.input_tokens + reply.output_tokens > 0) return reply;
  // A run's token limit must hold on a server that counts nothing, too.
  const prompt = countable(messages.flatMap((one) => one.parts)) + JSON.stringify(tools ?? []);
  return {
    ...reply,
    input_tokens: estimateTokens(prompt),
    output_tokens: estimateTokens(countable(parts)),
    estimated: true,
  };
}

export async function readReply(
  stream: ReadableStream<LanguageModelV3StreamPart>,
  request: ChatRequest,
): Promise<ModelReply> {
  const said = new ReplyParts(request.onText);
  const tools = new Map(request.tools?.map((tool) => [wireName(tool.name), tool]));
  const reader = stream.getReader();
  let [calls, callChars] = [0, 0];
  let finish: Finish | undefined;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const event = next.value;
    request.onProgress?.();
    switch (event.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
        said.write('text', 'delta' in event ? event.delta : '', event.id, event.providerMetadata);
        break;
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end':
        said.write('thinking', 'delta' in event ? event.delta : '', event.id, event.providerMetadata);
        break;
      case 'tool-input-start':
        checkCallCount(++calls);
        break;
      case 'tool-input-delta':
        checkReplySize((callChars += event.delta.length + 1));
        break;
      case 'tool-call':
        said.call({
          id: event.toolCallId,
          name: tools.get(event.toolName)?.name ?? event.toolName,
          arguments: argumentsIn(event.input, tools.get(event.toolName)),
          provider_data: event.providerMetadata,
        });
        break;
      case 'error':
        throw event.error instanceof Error ? event.error : new Error(JSON.stringify(event.error));
      case 'finish':
        finish = event;
    }
  }
  if (!finish) throw new Error('the stream ended before the reply did');
  return replyOf(said.parts, finish, request);
}
