import { fail } from '../../domain/problem';
import { READ_MORE, howToRead, prefixWithin } from '../context/budget';
import type { TeamTool } from './team-tools';

/** A page takes this share of the prompt's room, so that it fits beside the shortened text. */
const PAGE_SHARE = 0.2;
const SMALLEST_PAGE_TOKENS = 200;

/** Reads the full texts behind a task's prompt. It is offered once one is shortened. */
export class ReadMore implements TeamTool {
  offered = false;
  room = 0;

  constructor(private readonly texts: readonly string[]) {}

  readonly spec = {
    name: READ_MORE,
    description: 'Read on in a text that was shortened.',
    parameters: {
      type: 'object',
      properties: {
        text: { type: 'integer', minimum: 0, description: 'Its number' },
        from: { type: 'integer', minimum: 0, description: 'The character to start at' },
      },
      required: ['text', 'from'],
    },
  };

  shown(): boolean {
    return this.offered;
  }

  async run({ text, from }: { text: number; from: number }): Promise<string> {
    const whole = this.texts[text];
    if (!whole)
      fail('invalid_call', `There is no text ${text}. Use the number that the shortened text gives.`);
    if (from >= whole.length) fail('invalid_call', `Text ${text} has only ${whole.length} characters.`);
    const page = prefixWithin(whole.slice(from), Math.max(SMALLEST_PAGE_TOKENS, this.room * PAGE_SHARE));
    const end = from + page.length;
    const next =
      end < whole.length ? `${whole.length - end} characters follow. ${howToRead(text, end)}` : 'The end.';
    return `${page}\n[${next}]`;
  }
}
