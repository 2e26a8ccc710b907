import type { ChatMessage } from '../../protocol/team/model';

const SIGN = '\uFFFD';
const NOTE = `[Each ${SIGN} stands for a character that could not be read.]`;

/** Whatever brought the sign for bytes that could not be decoded, the model is told what it means. */
export function withUndecodedNote(message: ChatMessage): ChatMessage {
  if (message.role === 'assistant') return message;
  const parts = message.parts.map((part) =>
    'text' in part && part.text.includes(SIGN) ? { ...part, text: `${part.text}\n${NOTE}` } : part,
  );
  return { ...message, parts };
}
