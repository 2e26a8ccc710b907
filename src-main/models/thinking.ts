// Some servers leave a model's thinking in its text, between <think> tags.
import type { ModelReply, Part } from '../protocol/team/model';
import type { ChatRequest } from './provider';

const OPEN = '<think>';
const CLOSE = '</think>';

/** Sorts streamed text into the two channels. Only a tag at the very start opens thinking; a later one is text. */
export class ThinkingFilter {
  private place: 'start' | 'inside' | 'after' | 'text' = 'start';
  /** Text that may yet turn out to be part of a tag. */
  private held = '';
  /** At the start, the same without its white space, of which a model may write a great deal. */
  private bare = '';

  constructor(private readonly onText: ChatRequest['onText']) {}

  add(piece: string): void {
    this.held += piece;
    if (this.place === 'start') {
      this.bare = (this.bare + piece).trimStart();
      const { bare } = this;
      if (bare.startsWith(OPEN)) [this.place, this.held] = ['inside', bare.slice(OPEN.length)];
      else if (!OPEN.startsWith(bare)) this.place = 'text';
    }
    if (this.place === 'inside') {
      const end = this.held.indexOf(CLOSE);
      if (end < 0) return this.pass('thinking', this.held.length - CLOSE.length);
      this.pass('thinking', end);
      [this.place, this.held] = ['after', this.held.slice(CLOSE.length)];
    }
    if (this.place === 'after' && (this.held = this.held.trimStart())) this.place = 'text';
    if (this.place === 'text') this.end();
  }

  end(): void {
    this.pass(this.place === 'inside' ? 'thinking' : 'text', this.held.length);
  }

  private pass(channel: 'text' | 'thinking', length: number): void {
    if (length <= 0) return;
    this.onText(channel, this.held.slice(0, length));
    this.held = this.held.slice(length);
  }
}

export function splitThinking(whole: string): { text: string; thinking: string } {
  const parts = { text: '', thinking: '' };
  const filter = new ThinkingFilter((channel, text) => void (parts[channel] += text));
  // Some chat templates write the opening tag themselves, so that the reply has only the closing one.
  const opened = !whole.includes(OPEN) && /^<\/think>\r?$/m.test(whole);
  filter.add(opened ? OPEN + whole : whole);
  filter.end();
  return parts;
}

/** The reply, with thinking that stood in its text as a part of its own. */
export function withThinkingApart(reply: ModelReply): ModelReply {
  const first = reply.parts.find(({ type }) => type === 'text');
  const parts = reply.parts.flatMap((part): Part[] => {
    if (part !== first || part.type !== 'text') return [part];
    const { text, thinking } = splitThinking(part.text);
    const thought: Part[] = thinking.trim() ? [{ type: 'thinking', text: thinking.trim() }] : [];
    return text || part.provider_data ? [...thought, { ...part, text }] : thought;
  });
  return { ...reply, parts };
}
