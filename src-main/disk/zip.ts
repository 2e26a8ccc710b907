import { buffer } from 'node:stream/consumers';
import { inflateRawSync } from 'node:zlib';
import { type Entry, type ZipFile, fromBufferPromise } from 'yauzl';

const DEFLATED = 8;

/** A large file is inflated in one piece, which takes a third of the time and memory of a stream. */
async function contentOf(zip: ZipFile, entry: Entry): Promise<Buffer> {
  const { uncompressedSize: size, compressionMethod } = entry;
  if (size < 2 ** 20 || compressionMethod !== DEFLATED || entry.isEncrypted())
    return buffer(await zip.openReadStreamPromise(entry));
  const packed = await buffer(await zip.openReadStreamPromise(entry, { decodeFileData: false }));
  return inflateRawSync(packed, { chunkSize: size + 1, maxOutputLength: size });
}

/**
 * The files of a zip archive, by paths that are not checked. `refuseTooMuch` is given the stated sizes before anything is
 * unpacked, and unpacking stops at the first byte beyond a stated size.
 */
export async function filesInZip(
  bytes: Buffer,
  refuseTooMuch: (bytes: number, entries: number) => void,
): Promise<Map<string, Buffer>> {
  // macOS writes names in UTF-8 without marking them so.
  const zip = await fromBufferPromise(bytes, { decodeStrings: false });
  const entries: Entry[] = [];
  let size = 0;
  for await (const entry of zip.eachEntry())
    refuseTooMuch((size += entry.uncompressedSize), entries.push(entry));
  const files = new Map<string, Buffer>();
  for (const entry of entries) {
    const path = entry.fileNameRaw.toString().replaceAll('\\', '/');
    if (!path.endsWith('/')) files.set(path, await contentOf(zip, entry));
  }
  return files;
}
