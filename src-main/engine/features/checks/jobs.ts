import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { fail } from '../../../domain/problem';
import { MAX } from '../../../protocol/limits';
import type { readSource } from '../batches/source';

type Source = Awaited<ReturnType<typeof readSource>>;

/** The last reading of each table. Views ask for them again after every run of a score. */
const tables = new Map<string, { stamp: string; source: Source }>();
const MOST_TABLES = 20;

export const jobs = () => ({
  /** A table of cases is read as a batch's rows are. `wanted` are the names that the check uses. */
  async readCases({ path, wanted }: { path: string; wanted: string[] }) {
    const file = await stat(path).catch(() => undefined);
    const stamp = JSON.stringify([file?.ctimeMs, file?.size, wanted]);
    const known = tables.get(path);
    if (known?.stamp === stamp) return known.source;
    const source = await (await import('../batches/source')).readSource({ source: path }, wanted);
    if (tables.size >= MOST_TABLES) tables.clear();
    tables.set(path, { stamp, source });
    return source;
  },

  /** As a model would read it. */
  async textOf(path: string): Promise<string> {
    if ((await stat(path)).size > MAX.attachmentBytes)
      fail('too_large', `${basename(path)} is too large to read.`);
    const { readDocument } = await import('../../../documents/read');
    const { sections } = await readDocument(await readFile(path), basename(path));
    return sections.map(({ text }) => text).join('\n');
  },
});
