// Between the user's files and the engine. Each function rejects with a problem to show.
import { fail } from '@domain/problem';
import { MAX } from '@protocol/limits';
import { type ImportSource, NOT_ENTERED } from '@protocol/team/exchange';
import { desktop } from '../../bridge/api';
import { base64Of } from '../../bridge/base64';

const MAY_BE_READ = /\.(ya?ml|jsonc?|py)$|(^|\/)skills\//i;
/** Browsers refuse to draw on a larger canvas. */
const MOST_PIXELS_A_SIDE = 16_000;

type Named = [path: string, file: File];

async function upload(all: Named[]): Promise<ImportSource> {
  const isWanted = ([path]: Named): boolean =>
    MAY_BE_READ.test(path) &&
    !path
      .split('/')
      .slice(1, -1)
      .some((part) => NOT_ENTERED.test(part));
  const named = all.length === 1 ? all : all.filter(isWanted);
  if (named.reduce((sum, [, { size }]) => sum + size, 0) > MAX.uploadBytes)
    fail('too_large', 'A browser can send at most 5 MiB to import.', {
      hint: 'Use the desktop app, or "muster import".',
    });
  return {
    files: await Promise.all(named.map(async ([path, file]) => ({ path, base64: await base64Of(file) }))),
  };
}

async function filesBelow(entry: FileSystemEntry, found: Named[]): Promise<void> {
  if (found.length > MAX.exchangeFiles) fail('too_large', `There are more than ${MAX.exchangeFiles} files.`);
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    found.push([entry.fullPath.slice(1), file]);
  } else if (!NOT_ENTERED.test(entry.name)) {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> =>
      new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let page = await next(); page.length > 0; page = await next())
      for (const inner of page) await filesBelow(inner, found);
  }
}

/** With its path, a file brings the rest of its project along. `entries` are those of a drop, which may be folders. */
export async function sourceOf(files: File[], entries: FileSystemEntry[] = []): Promise<ImportSource> {
  const paths = files.map((file) => desktop?.pathOf(file) ?? '');
  if (paths.every(Boolean)) return { paths };
  if (!entries.some(({ isDirectory }) => isDirectory))
    return upload(files.map((file) => [file.webkitRelativePath || file.name, file]));
  const found: Named[] = [];
  for (const entry of entries) await filesBelow(entry, found);
  return upload(found);
}

export const svgAddress = (svg: string): string => `data:image/svg+xml,${encodeURIComponent(svg)}`;

export async function pngOf(svg: string): Promise<Blob> {
  const image = Object.assign(new Image(), { src: svgAddress(svg) });
  await image.decode();
  const scale = Math.min(2, MOST_PIXELS_A_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
