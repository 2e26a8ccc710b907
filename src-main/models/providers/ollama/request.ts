import type { ChatRequest as OllamaRequest } from 'ollama';
import { callsIn, resultsIn, textIn, thinkingIn } from '../../../domain/parts';
import { isRecord } from '../../../domain/record';
import type { ChatMessage, ModelCapabilities, ResolvedModel } from '../../../protocol/team/model';
import { samplingFor, thinkingTokensOf } from '../../capabilities';
import type { Adjustments } from '../../learned';
import type { ChatRequest } from '../../provider';
import { portableSchema } from '../../tool-schema';
import { mergedTurns, withImagesAfterResults, withSchemaInWords } from '../../turns';
import { takesLevel } from './traits';

const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

function messagesOf({ role, parts }: ChatMessage): object[] {
  if (role === 'tool')
    return resultsIn(parts).map(({ call_id, name, text }) => ({
      role,
      content: text,
      tool_name: name,
      tool_call_id: call_id,
    }));
  // The server refuses a past call whose arguments are no object, though a model may have written one.
  const calls = callsIn(parts).map(({ id, name, arguments: given }) => ({
    id,
    function: { name, arguments: isRecord(given) ? given : { arguments: given } },
  }));
  const images = parts.flatMap((part) => (part.type === 'image' ? [part.data] : []));
  const thinking = thinkingIn(parts) || undefined;
  return [
    { role, content: textIn(parts), thinking, images: unlessEmpty(images), tool_calls: unlessEmpty(calls) },
  ];
}

/** Left out, it is on for a model that thinks. For any other, only false is no error. */
function thinkOf({ name, thinks, thinking }: ModelCapabilities): OllamaRequest['think'] {
  if (!thinks || thinking === 'default') return undefined;
  return thinking === 'off' ? false : takesLevel(name) ? thinking : true;
}

export function chatBody(
  model: ResolvedModel,
  request: ChatRequest,
  adjustments: Adjustments,
): OllamaRequest {
  const { capabilities, tools, format } = request;
  const { temperature, seed, maxTokens } = samplingFor(model, request);
  const asked =
    format && !capabilities.schemas ? withSchemaInWords(request.messages, format) : request.messages;
  // Ollama's own templates join neighbours of one role themselves. A model's Jinja template may refuse them.
  const isStrict = adjustments.has('alternate') || adjustments.has('no_system');
  const turns = isStrict ? mergedTurns(asked, adjustments) : withImagesAfterResults(asked);
  // The server has no limit for thinking alone, so the whole reply gets one.
  const thought = thinkingTokensOf(capabilities);
  const num_predict = maxTokens ?? (thought > 0 ? capabilities.replyTokens + thought : undefined);
  return {
    model: capabilities.name,
    messages: turns.flatMap(messagesOf),
    tools: tools?.map((tool) => ({
      type: 'function',
      function: { ...tool, parameters: portableSchema(tool.parameters) },
    })),
    format,
    think: adjustments.has('no_thinking_choice') ? undefined : thinkOf(capabilities),
    options: { num_ctx: capabilities.contextTokens, num_predict, temperature, seed, stop: request.stop },
    // Without these two, the server cuts a long prompt and says nothing.
    truncate: false,
    shift: false,
  } as OllamaRequest;
}
