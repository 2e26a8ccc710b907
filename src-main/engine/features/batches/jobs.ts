import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { derivedId } from '../../../bus/ids';
import { attempt } from '../../../domain/attempt';
import { fail, toProblem } from '../../../domain/problem';
import { fillPrompt, namesIn, requireFields } from '../../../domain/prompt-fields';
import type { StoredRow } from '../../../journal/features/batches';
import { MAX } from '../../../protocol/limits';
import type {
  BatchPlan,
  BatchSource,
  ResultFormat,
  RowInput,
  SourcePreview,
} from '../../../protocol/views/batch';
import { hasSecretContent } from '../../../workspace/guards/secret-files';
import type { ThreadParts } from '../../threads';
import { freePath } from './paths';
import { type Layout, writeResults } from './results-file';
import { type Source, hashOfFile, readSource } from './source';

const textsOf = ({ prompt, inputs = {} }: BatchPlan): string[] => [prompt, ...Object.values(inputs)];

/** In a JSONL file, one row may lack a field that others have. That fails only the row. */
function checkPrompt(plan: BatchPlan, { columns, rows, notes, isFolder }: Source): void {
  const text = textsOf(plan).join('\n');
  const blank = Object.fromEntries(columns.map((name) => [name, '']));
  const lacking = namesIn(text, blank).missing.filter(
    (name) => !rows.some((row) => namesIn(`{${name}}`, row).found.length > 0),
  );
  // The columns may be in what was left out, such as another sheet.
  requireFields(lacking.map((name) => `{${name}}`).join(''), blank, basename(plan.source), notes);
  const { found, missing } = namesIn(text, blank);
  if (!isFolder && found.length + missing.length === 0)
    fail('bad_input', 'The prompt names no column, so every row would ask the same.', {
      hint: `Write one in braces, such as {${columns.at(-1)}}. There are: ${columns.slice(0, 30).join(', ')}.`,
    });
}

/** A row's key follows from all that it asks of the team, and from how many rows before it ask the same. */
async function keyed(
  plan: BatchPlan,
  { rows, isFolder }: Source,
): Promise<Pick<StoredRow, 'key' | 'position' | 'input'>[]> {
  const seen = new Map<string, number>();
  const ask = (row: RowInput): unknown =>
    attempt(() => textsOf(plan).map((text) => fillPrompt(text, row))) ?? row;
  const result = [];
  for (const input of rows) {
    const file =
      isFolder && (await hashOfFile(join(plan.source, input.path as string)).catch(() => undefined));
    const asked = derivedId(isFolder ? [textsOf(plan), input.path, file] : ask(input), plan.workspace);
    seen.set(asked, (seen.get(asked) ?? 0) + 1);
    result.push({ key: `${asked}.${seen.get(asked)}`, position: result.length + 1, input });
  }
  return result;
}

export const jobs = ({ journal }: ThreadParts) => {
  let loaded: Awaited<ReturnType<typeof keyed>> = [];
  return {
    async preview(given: BatchSource): Promise<SourcePreview> {
      const { columns, rows, notes, isFolder } = await readSource(given);
      const ending = /\.(xlsx|jsonl)$/i.exec(given.source)?.[1]?.toLowerCase() ?? 'csv';
      const free_out = freePath(isFolder ? `${given.source}.folder` : given.source, '-results', ending);
      return { columns, rows: rows.length, first: rows[0] ?? {}, notes, is_folder: isFolder, free_out };
    },

    /** The rows stay here, to be taken a page at a time. `own` are the files of results. */
    async load({ plan, own }: { plan: BatchPlan; own: string[] }): Promise<Omit<Source, 'rows'>> {
      const wanted = namesIn(textsOf(plan).join('\n')).missing;
      const source = await readSource(plan, wanted, (path) => own.includes(path));
      checkPrompt(plan, source);
      loaded = await keyed(plan, source);
      const { columns, notes, isFolder } = source;
      return { columns: isFolder ? columns.filter((name) => name !== 'text') : columns, notes, isFolder };
    },

    takeRows: () => loaded.splice(0, 500),

    hash: hashOfFile,

    /** Gives the hash of what it wrote. */
    async write(order: {
      batch_id: string;
      path: string;
      format: ResultFormat;
      layout: Layout;
    }): Promise<string> {
      await writeResults(order.path, order.format, () => journal().batchRows(order.batch_id), order.layout);
      return (await hashOfFile(order.path)) ?? '';
    },

    /** A file of a folder, for its row. Its text is read only if it is wanted. */
    async readFile({ path, withText }: { path: string; withText: boolean }): Promise<{ text?: string }> {
      const name = basename(path);
      if ((await stat(path)).size > MAX.attachmentBytes)
        fail('too_large', `${name} is larger than ${MAX.attachmentBytes / 2 ** 20} MiB.`);
      const bytes = await readFile(path);
      if (hasSecretContent(name, bytes)) fail('withheld', `${name} holds a key, so no model gets it.`);
      if (!withText) return {};
      const [{ readDocument }, { joinSections, remarksOn }] = await Promise.all([
        import('../../../documents/read'),
        import('../../../documents/as-text'),
      ]);
      const document = await readDocument(bytes, name).catch((error: unknown) =>
        fail('not_read', toProblem(error).message),
      );
      if (document.sections.length === 0)
        fail('not_read', `${name} has no text. ${remarksOn(document).join(' ')}`.trim());
      return {
        text: [joinSections(document.sections), ...remarksOn(document).map((one) => `[${one}]`)].join('\n\n'),
      };
    },
  };
};
