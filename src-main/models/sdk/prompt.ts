// Muster's messages as the AI SDK takes them.
import type {
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider';
import { resultsIn, textIn } from '../../domain/parts';
import { isRecord } from '../../domain/record';
import type { ChatMessage, Part } from '../../protocol/team/model';
import { renamed, wireCallId, wireKey, wireName } from './names';

type ContentOf<Role> = Extract<LanguageModelV3Message, { role: Role }>['content'];

function userPart(part: Part): ContentOf<'user'> {
  if (part.type === 'image') return [{ type: 'file', mediaType: part.media_type, data: part.data }];
  return part.type === 'text' ? [{ type: 'text', text: part.text }] : [];
}

function assistantPart(part: Part, callIds: RegExp): ContentOf<'assistant'> {
  const providerOptions = part.provider_data as SharedV3ProviderOptions | undefined;
  if (part.type === 'text') return [{ type: 'text', text: part.text, providerOptions }];
  if (part.type === 'thinking') return [{ type: 'reasoning', text: part.text, providerOptions }];
  if (part.type !== 'call') return [];
  // Servers refuse a past call whose arguments are no object, though a model may have written one.
  const input = isRecord(part.arguments) ? renamed(part.arguments, wireKey) : { arguments: part.arguments };
  const toolCallId = wireCallId(part.id, callIds);
  return [{ type: 'tool-call', toolCallId, toolName: wireName(part.name), input, providerOptions }];
}

/** `callIds` says which ids the service takes. */
export function promptOf(turns: ChatMessage[], callIds: RegExp): LanguageModelV3Prompt {
  return turns.map(({ role, parts }): LanguageModelV3Message => {
    switch (role) {
      case 'system':
        return { role, content: textIn(parts) };
      case 'user':
        return { role, content: parts.flatMap(userPart) };
      case 'assistant':
        return { role, content: parts.flatMap((part) => assistantPart(part, callIds)) };
      case 'tool':
        return {
          role,
          content: resultsIn(parts).map(({ call_id, name, text }) => ({
            type: 'tool-result',
            toolCallId: wireCallId(call_id, callIds),
            toolName: wireName(name),
            output: { type: 'text', value: text },
          })),
        };
    }
  });
}
