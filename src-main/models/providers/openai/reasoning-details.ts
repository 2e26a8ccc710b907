// OpenRouter passes on the signatures of the model behind it as `reasoning_details`, of which the AI SDK knows nothing.
import { callsIn } from '../../../domain/parts';
import { isRecord } from '../../../domain/record';
import type { ModelReply } from '../../../protocol/team/model';
import { checkReplySize } from '../../reply';

type Fields = Record<string, unknown>;

const STREAMED = ['text', 'summary'];

export class ReasoningDetails {
  private readonly details: Fields[] = [];
  private characters = 0;

  /** A text comes in pieces of one type and index, and its signature with the last. */
  add(pieces: unknown): void {
    for (const piece of Array.isArray(pieces) ? pieces.filter(isRecord) : []) {
      const last = this.details.at(-1);
      const continues = last && last.type === piece.type && last.index === piece.index && !('data' in piece);
      const whole = continues ? last : {};
      if (!continues) this.details.push(whole);
      for (const [key, value] of Object.entries(piece)) {
        const isStreamed = STREAMED.includes(key) && typeof value === 'string';
        if (isStreamed || !whole[key]) checkReplySize((this.characters += JSON.stringify(value).length));
        whole[key] = isStreamed ? `${(whole[key] as string | undefined) ?? ''}${value}` : whole[key] || value;
      }
    }
  }

  /** They are kept with the reply's first call, under the key whose fields the SDK writes into that call. */
  attachTo(reply: ModelReply): void {
    const [call] = callsIn(reply.parts);
    if (call && this.details.length > 0)
      call.provider_data = { ...call.provider_data, openaiCompatible: { reasoning_details: this.details } };
  }
}

/** Moves them from a written message's first call to the message, where the service reads them. */
export function withDetailsLifted(message: Fields): Fields {
  const [first, ...others] = Array.isArray(message.tool_calls) ? (message.tool_calls as Fields[]) : [];
  if (!first?.reasoning_details) return message;
  const { reasoning_details, ...call } = first;
  return { ...message, reasoning_details, tool_calls: [call, ...others] };
}
