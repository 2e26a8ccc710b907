// Puts a reply's parts together as they stream in, within the limits on a reply's size.
import { randomBytes } from 'node:crypto';
import { fail } from '../domain/problem';
import { MAX } from '../protocol/limits';
import type { CallPart, Part, ProviderData } from '../protocol/team/model';
import { checkCallCount } from './http/body';
import type { ChatRequest } from './provider';

interface Written {
  type: 'text' | 'thinking';
  text: string;
  provider_data?: ProviderData;
}

/** Nine letters and digits, which is the one form that every service takes. */
const newCallId = (): string => `c${randomBytes(4).toString('hex')}`;

export function checkReplySize(characters: number): void {
  if (characters > MAX.resultChars)
    fail('too_large', `The model's reply passed the limit of ${MAX.resultChars} characters.`);
}

export class ReplyParts {
  readonly parts: Part[] = [];
  private readonly open = new Map<string, Written>();
  private readonly callIds = new Set<string>();
  private characters = 0;

  constructor(private readonly onText: ChatRequest['onText']) {}

  /** Pieces of one channel and `block` make one part. */
  write(type: Written['type'], text: string | null | undefined, block = '', data?: ProviderData): void {
    if (!text && !data) return;
    const key = `${type} ${block}`;
    const part: Written = this.open.get(key) ?? { type, text: '' };
    if (!this.open.has(key)) {
      this.open.set(key, part);
      this.count(this.parts.push(part));
    }
    if (data) {
      part.provider_data = { ...part.provider_data, ...data };
      this.count(JSON.stringify(data).length);
    }
    if (!text) return;
    this.count(text.length);
    part.text += text;
    this.onText(type, text);
  }

  /** A call without an id, or with that of an earlier call in this reply, gets a new one. */
  call({ id, ...call }: Omit<CallPart, 'type' | 'id'> & { id?: string | null }): void {
    const own = id && !this.callIds.has(id) ? id : newCallId();
    checkCallCount(this.callIds.add(own).size);
    this.count(JSON.stringify(call).length);
    this.parts.push({ type: 'call', id: own, ...call });
  }

  private count(characters: number): void {
    checkReplySize((this.characters += characters));
  }
}
