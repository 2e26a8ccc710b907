import { Readable } from 'node:stream';
import { ProblemError, fail } from '../../domain/problem';
import { type Files, type Tree, checkSize, memoryTree } from '../tree';

/** With one date for every file, the same team gives the same bytes. */
const DATE = new Date('2000-01-01T00:00:00Z');
const ENTRY_MARK = Buffer.from('PK\x01\x02');

export async function zip(files: Files): Promise<Buffer> {
  const archive = new (await import('jszip')).default();
  for (const [path, bytes] of files) archive.file(path, bytes, { date: DATE, createFolders: false });
  return archive.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}

/** The library makes an object of every entry before it tells how many there are, so their marks are counted. */
function checkEntries(packed: Buffer): void {
  for (let at = packed.indexOf(ENTRY_MARK), count = 1; at >= 0; at = packed.indexOf(ENTRY_MARK, at + 1))
    checkSize(0, count++);
}

/**
 * Counts bytes as they come out, since an archive can claim any size. yauzl, which reads Office files, would refuse an
 * archive with bytes before or after it, as some tools make.
 */
export async function unzip(name: string, packed: Buffer): Promise<Tree> {
  const files: Files = new Map();
  let size = 0;
  checkEntries(packed);
  try {
    const archive = await (await import('jszip')).default.loadAsync(packed);
    const entries = Object.values(archive.files).filter(({ dir }) => !dir);
    for (const entry of entries) {
      const pieces: Buffer[] = [];
      for await (const piece of new Readable().wrap(entry.nodeStream()) as AsyncIterable<Buffer>) {
        checkSize((size += piece.length), 0);
        pieces.push(piece);
      }
      files.set(entry.unsafeOriginalName ?? entry.name, Buffer.concat(pieces));
    }
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    fail('bad_input', `${name} cannot be unpacked: it is cut short, encrypted, or no zip archive.`);
  }
  return memoryTree(name.replace(/(\.\w+)?\.zip$|\.muster$/i, ''), files);
}
