import { ProblemError, fail } from '../../domain/problem';
import { type Files, type Tree, checkSize, memoryTree } from '../tree';

/** With one date for every file, the same team gives the same bytes. */
const DATE = new Date('2000-01-01T00:00:00Z');

export async function zip(files: Files): Promise<Buffer> {
  const archive = new (await import('jszip')).default();
  for (const [path, bytes] of files) archive.file(path, bytes, { date: DATE, createFolders: false });
  return archive.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}

export async function unzip(name: string, packed: Buffer): Promise<Tree> {
  const { filesInZip } = await import('../../disk/zip');
  const files = await filesInZip(packed, checkSize).catch((error: unknown) => {
    if (error instanceof ProblemError) throw error;
    return fail('bad_input', `${name} cannot be unpacked: it is cut short, encrypted, or no zip archive.`);
  });
  return memoryTree(name.replace(/(\.\w+)?\.zip$|\.muster$/i, ''), files);
}
