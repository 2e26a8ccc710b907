// Code and long text break inside JSON strings, so a small model writes them in a reply of their own.
import { propertiesOf, requiredOf } from '../../../models/repair';
import type { ToolSpec } from '../../../protocol/team/model';

/** Stands for the text in a plan. Without a place for it there, a model writes it into the argument before. */
export const FOLLOWS = '(follows)';

const FENCE = /^ {0,3}(`{3,})(.*)$/;
const PATH = /^(path|file_?(path|name)?)$/i;
/** These may hold fenced blocks of their own. */
const MARKDOWN = /\.(md|markdown|mdx)$/i;
const MARKDOWN_FENCE = /^ {0,3}`{3,}\s*(md|markdown)\s*$/im;

/** The parameter that holds a file's text or a program, if the tool has one. */
export function longArgumentOf({ parameters }: ToolSpec): string | undefined {
  const properties = propertiesOf(parameters);
  const namesFile = Object.keys(properties).some((key) => PATH.test(key));
  return requiredOf(parameters).find((key) => {
    const {
      type,
      description,
      contentMediaType,
      enum: options,
    } = Object(properties[key]) as Record<string, unknown>;
    if (type !== 'string' || options) return false;
    if (contentMediaType) return true;
    if (/^(contents?|text)$/i.test(key)) return namesFile;
    return (
      /^(code|script|source)$/i.test(key) && /\b(run|execut|python|javascript)/i.test(String(description))
    );
  });
}

/** The file that a call names, or an empty text. */
export function pathIn(given: Record<string, unknown>): string {
  return String(Object.entries(given).find(([key]) => PATH.test(key))?.[1] ?? '');
}

/** Ends the reply with its block, since an explanation would follow that nobody reads. */
export function stopAfterBlock(path: string): string[] | undefined {
  return MARKDOWN.test(path) ? undefined : ['\n```\n'];
}

/** The outermost fenced blocks. `depth` is how many are still open at the end of one that lacks its last line. */
function blocksIn(lines: string[]): { from: number; to?: number; depth: number }[] {
  const blocks: { from: number; to?: number; depth: number; width: number }[] = [];
  for (const [at, line] of lines.entries()) {
    const [, fence, language = ''] = FENCE.exec(line) ?? [];
    const last = blocks.at(-1);
    if (!fence) continue;
    if (!last?.depth) blocks.push({ from: at, depth: 1, width: fence.length });
    // A shorter fence is text. Models seldom lengthen the outer one, so a fence that names a language opens a block.
    else if (fence.length >= last.width && (last.depth += language.trim() ? 1 : -1) === 0) last.to = at;
  }
  return blocks;
}

/** The text that a reply gives for a file: its longest fenced block, which may lack its end, or else all of it. */
export function blockIn(reply: string, path: string): string {
  const lines = reply.trim().split(/\r?\n/);
  const fences = lines.flatMap((line, at) => (FENCE.test(line) ? [at] : []));
  const between = (from: number, to?: number): string => `${lines.slice(from + 1, to).join('\n')}\n`;
  const [first] = fences;
  if (first === undefined) return between(-1);
  const isMarkdown = MARKDOWN.test(path);
  // Inside Markdown, a bare fence may open a block as well as end one, so only the last can be the end.
  if (
    MARKDOWN_FENCE.test(lines[first] ?? '') ||
    (isMarkdown && first === 0 && /^`+\s*$/.test(lines[0] ?? ''))
  ) {
    const width = FENCE.exec(lines[first] ?? '')?.[1] ?? '';
    const own = fences.filter((at) => lines[at]?.trim().startsWith(width));
    return between(first, own.length % 2 === 0 ? own.at(-1) : undefined);
  }
  if (isMarkdown) return between(-1);
  const blocks = blocksIn(lines).map(({ from, to }) => between(from, to));
  return blocks.reduce((longest, block) => (block.length > longest.length ? block : longest), '');
}

/** Whether the reply's stop may have been met by something other than the end of its block. */
export function mayBeCut(reply: string): boolean {
  const last = blocksIn(reply.split(/\r?\n/)).at(-1);
  // A block that names no language begins as it ends, and one inside another ends first.
  return !last || last.depth > 1 || MARKDOWN_FENCE.test(reply);
}

export function fenced(text: string, path: string): string {
  const fence = '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3),
  );
  const extension = /\.(\w+)$/.exec(path)?.[1] ?? '';
  return `${fence}${extension === 'py' ? 'python' : extension}\n${text.trimEnd()}\n${fence}`;
}
