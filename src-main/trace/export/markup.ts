// HTML in which a value is text unless it is markup already, so that forgetting to escape is not possible.
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';

/** Some texts take Markdown's parser time by the square of their length. */
const MOST_PARSED_CHARS = 50_000;

export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | null | undefined | Part[];

/** Characters that would steer a terminal, or reorder a line so that it reads as something else. */
const tamed = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t\r]|[\u202a-\u202e\u2066-\u2069]/gu, '\uFFFD').replace(/\r\n?/g, '\n');

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (part === false || part === null || part === undefined) return '';
  return tamed(String(part)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** The template's own line breaks and indentation are dropped, since a long run repeats them for every row. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.map((text, at) => text.replace(/\n\s*/g, '') + sourceOf(parts[at])).join(''));
}

/** HTML in the text stays text. An image becomes a link, and only a web address is one. */
export function markdown(text: string): Markup {
  if (text.length > MOST_PARSED_CHARS) return markup`<pre>${text}</pre>`;
  const extensions = [gfm(), { disable: { null: ['labelStartImage'] } }];
  const source = micromark(tamed(text), { extensions, htmlExtensions: [gfmHtml()] });
  return new Markup(source.replace(/<a href="(?!https?:\/\/)[^"]*"/gi, '<a'));
}
