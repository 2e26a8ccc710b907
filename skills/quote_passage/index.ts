import { defineSkill } from 'muster/skill';
import type { Block, BlockText, Lines } from '../../src-main/documents/search/blocks';

export interface Quotation {
  path: string;
  headings: string[];
  /** Its page, slide or sheet, in words. */
  place?: string;
  format: BlockText['format'];
  /** In the order of the file. `text` is exactly those lines, or their start if `cut` is set. */
  parts: { lines: Lines; text: string; inTable?: boolean; cut?: boolean }[];
  /** Set where some characters could not be read. */
  note?: string;
}

const MAX_PART_CHARS = 2500;
/** A table or list that is no longer than this says more as a whole. */
const WHOLE_CHARS = 450;

const sizeOf = ({ text }: Block): number => text.replace(/ {2,}/g, ' ').length;
const introduces = ({ kind, text }: Block): boolean => kind === 'text' && text.trimEnd().endsWith(':');

/** The rows of the passage's table, or the items of its list. Any other passage stands alone. */
function groupOf(section: Block[], at: number): Block[] {
  const { kind, header } = section[at] as Block;
  const belongs = (other?: Block): boolean =>
    (kind === 'row' || kind === 'item') && other?.kind === kind && other.header === header;
  let [first, last] = [at, at];
  while (belongs(section[first - 1])) first--;
  while (belongs(section[last + 1])) last++;
  return section.slice(first, last + 1);
}

/** A passage with what it needs to be understood: the sentence that leads to it, or what it leads to. */
function inContext(passage: Block, all: Block[]): Block[] {
  const section = all.filter((other) => other.section === passage.section);
  const at = section.indexOf(passage);
  if (introduces(passage) && section[at + 1]) return [passage, ...groupOf(section, at + 1).slice(0, 8)];
  const group = groupOf(section, at);
  const before = section[section.indexOf(group[0] as Block) - 1];
  const isShort = group.reduce((sum, one) => sum + sizeOf(one), 0) <= WHOLE_CHARS;
  const leadIn = before && passage.kind !== 'text' && introduces(before) ? [before] : [];
  const after = section[at + 1];
  const explanation = passage.kind === 'code' && leadIn.length === 0 && after?.kind === 'text' ? [after] : [];
  return [...leadIn, ...(isShort ? group : [passage]), ...explanation];
}

export function quote(path: string, { format, lines, blocks }: BlockText, wanted: number[]): Quotation {
  const hits = wanted.map((line) => {
    const hit = blocks.find(({ lines: [, last] }) => line <= last);
    if (!hit) throw new Error(`${path} has no text at line ${line}, or after it.`);
    return hit;
  });
  const chosen = [...new Set(hits.flatMap((hit) => inContext(hit, blocks)))];
  const parts: Quotation['parts'] = [];
  const add = ([first, last]: Lines, inTable?: boolean): void => {
    const whole = lines.slice(first - 1, last).join('\n');
    const text = whole.slice(0, MAX_PART_CHARS).replace(/\p{Cs}$/u, '');
    const end = first + text.split('\n').length - 1;
    parts.push({ lines: [first, end], text, inTable, cut: text !== whole || undefined });
  };
  let table: Lines | undefined;
  for (const { lines: range, header } of chosen.sort((a, b) => a.lines[0] - b.lines[0])) {
    if (header && header !== table) add(header);
    table = header;
    add(range, header && true);
  }
  return { path, headings: hits[0]?.headings ?? [], place: hits[0]?.mark, format, parts };
}

export default defineSkill<{ path: string; lines: number[] }>({
  name: 'quote_passage',
  description: 'Copy out the paragraphs, rows or code at some lines of a document, with their heading.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Relative to the workspace' },
      lines: { type: 'array', items: { type: 'integer', minimum: 1 }, minItems: 1, maxItems: 20 },
    },
    required: ['path', 'lines'],
  },
  effect: 'read',
  async execute({ path, lines }, { workspace, signal }) {
    const { readBlocks } = await import('../../src-main/documents/search/blocks');
    const file = await workspace.readBytes(path);
    const quotation = quote(file.path, await readBlocks(file.bytes, file.path, signal), lines);
    await workspace.shown(file.path, 'part');
    // A quotation may reach the user with no model between.
    const note = '[Each \uFFFD stands for a character that could not be read.]';
    return JSON.stringify(quotation).includes('\uFFFD') ? { ...quotation, note } : quotation;
  },
});
