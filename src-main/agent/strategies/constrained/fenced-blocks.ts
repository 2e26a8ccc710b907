// Fenced blocks as small models write them: often with no end, and with blocks inside that have fences of the same length.
import { fenced } from '../../../domain/words/prose';

const FENCE = /^ {0,3}(`{3,})(.*)$/;
const MARKDOWN_FILE = /\.(md|markdown|mdx|docx)$/i;
const LANGUAGES = new Map(Object.entries({ py: 'python', docx: 'markdown', xlsx: 'csv' }));
const MARKDOWN_LABEL = /^(md|markdown)$/i;

/** Ends a reply before the explanation that follows its block. An opening fence has no blank line after it. */
export const AFTER_BLOCK = ['\n```\n\n'];

interface Fence {
  at: number;
  width: number;
  language: string;
}

export interface Block {
  language: string;
  text: string;
  /** The numbers of its first and last line in the reply. It has no last one if it lacks its end. */
  from: number;
  to?: number;
}

const linesOf = (reply: string): string[] => reply.trim().split(/\r?\n/);

function fencesIn(lines: string[]): Fence[] {
  return lines.flatMap((line, at) => {
    const [, marks, language = ''] = FENCE.exec(line) ?? [];
    return marks ? { at, width: marks.length, language: language.trim() } : [];
  });
}

/** Whether a fence stands as one that opens a block does: after a blank line or a colon, and before text. */
function looksOpening(lines: string[], at: number): boolean {
  return /(^|:)\s*$/.test(lines[at - 1] ?? '') && /\S/.test(lines[at + 1] ?? '');
}

/** The outermost blocks. In Markdown, any fence but the last may open a block inside. */
function blocksIn(lines: string[], isMarkdown: boolean): Block[] {
  const fences = fencesIn(lines);
  const found: (Fence & { to?: number })[] = [];
  let depth = 0;
  for (const fence of fences) {
    const outer = found.at(-1);
    if (depth === 0 || !outer) {
      found.push(fence);
      depth = 1;
    } else if (fence.width >= outer.width) {
      const mayNest = isMarkdown || MARKDOWN_LABEL.test(outer.language) || looksOpening(lines, fence.at);
      const opens = fence.language !== '' || (depth === 1 && mayNest && fence !== fences.at(-1));
      depth += opens ? 1 : -1;
      if (depth === 0) outer.to = fence.at;
    }
  }
  return found.map(({ at, to, language }) => ({
    language,
    text: `${lines.slice(at + 1, to).join('\n')}\n`,
    from: at,
    to,
  }));
}

/** The block that a reply gives for a file or a program: its longest, which may lack its end. */
export function blockIn(reply: string, path = ''): Block | undefined {
  const isMarkdown = MARKDOWN_FILE.test(path);
  const blocks = blocksIn(linesOf(reply), isMarkdown);
  if (!isMarkdown) return blocks.toSorted((a, b) => b.text.length - a.text.length)[0];
  // Markdown may come with no block around it.
  const [first] = blocks;
  return first && (MARKDOWN_LABEL.test(first.language) || (first.from === 0 && !first.language))
    ? first
    : undefined;
}

/** The text that a reply gives for a file: its block, or else all of it, less a comment that only names the file. */
export function fileTextIn(reply: string, path: string): string {
  const text = blockIn(reply, path)?.text ?? `${linesOf(reply).join('\n')}\n`;
  return text.replace(/^(?:#|\/\/) ?(\S+)\n+(?=.)/, (line, name) => (name === path ? '' : line));
}

export function stopFor(path: string): string[] | undefined {
  return MARKDOWN_FILE.test(path) ? undefined : AFTER_BLOCK;
}

/** Whether a reply may have been stopped at the end of a block inside its own, or before its own began. */
export function mayBeCut(reply: string): boolean {
  const lines = linesOf(reply);
  const fences = fencesIn(lines);
  const last = fences.at(-1);
  if (!last) return true;
  const isEnded = blocksIn(lines, false).at(-1)?.to === last.at && !looksOpening(lines, last.at);
  return fences.length > 1 && !isEnded;
}

export function fencedFile(text: string, path: string): string {
  const extension = /\.(\w+)$/.exec(path)?.[1] ?? '';
  return fenced(text, LANGUAGES.get(extension) ?? extension);
}
