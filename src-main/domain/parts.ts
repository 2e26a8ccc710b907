// Reading and making the parts of a model's messages.
import type { CallPart, ChatMessage, Part, ResultPart } from '../protocol/team/model';

/** What was said, without thinking, calls or their results. */
export function textIn(parts: Part[]): string {
  return parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

export function thinkingIn(parts: Part[]): string {
  return parts.map((part) => (part.type === 'thinking' ? part.text : '')).join('');
}

export function callsIn(parts: Part[]): CallPart[] {
  return parts.filter((part) => part.type === 'call');
}

export function resultsIn(parts: Part[]): ResultPart[] {
  return parts.filter((part) => part.type === 'result');
}

export function message(role: ChatMessage['role'], text: string): ChatMessage {
  return { role, parts: [{ type: 'text', text }] };
}

/** All but the thinking, a part to a line, for a person to read. `show` writes a call's arguments. */
export function describeParts(parts: Part[], show: (value: unknown) => string = JSON.stringify): string {
  const lines = parts.map((part) => {
    if (part.type === 'call') return `${part.name} ${show(part.arguments)}`;
    if (part.type === 'image') return `[${part.media_type}]`;
    return part.type === 'thinking' ? '' : part.text;
  });
  return lines.filter(Boolean).join('\n');
}
