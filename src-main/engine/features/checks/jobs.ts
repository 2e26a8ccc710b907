import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { fail } from '../../../domain/problem';
import { MAX } from '../../../protocol/limits';

export const jobs = () => ({
  /** A table of cases is read as a batch's rows are. `wanted` are the names that the check uses. */
  async readCases({ path, wanted }: { path: string; wanted: string[] }) {
    return (await import('../batches/source')).readSource({ source: path }, wanted);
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
