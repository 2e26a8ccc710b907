import { type Content, type ReadOptions, Unreadable, counted } from '../document';
import { OCR_CAVEAT, withOcr } from '../ocr';
import { pictureSize } from '../picture-size';

export const MAX_MEGAPIXELS = 50;
const ICON_PIXELS = 32 * 32;

export async function readPicture(bytes: Buffer, { ocr }: ReadOptions): Promise<Content> {
  const size = pictureSize(bytes);
  if (!size) throw new Unreadable('is damaged, or is no picture.');
  const { width, height, type } = size;
  if (ocr === false || width * height <= ICON_PIXELS) return { sections: [], unread: ['the picture'] };
  if (width * height > MAX_MEGAPIXELS * 1e6)
    throw new Unreadable(`has more than ${MAX_MEGAPIXELS} megapixels.`);
  const text = await withOcr((recognise) => recognise(bytes));
  if (!text) return { sections: [], unread: ['the picture, in which OCR could make out no text'] };
  return {
    sections: [{ text, place: {} }],
    unread: type === 'tiff' ? counted(tiffPages(bytes) - 1, 'further page') : [],
    notes: [`Only the picture's text was read, by OCR, ${OCR_CAVEAT}.`],
  };
}

/** Each page's directory of 12-byte entries ends with the offset of the next. */
function tiffPages(bytes: Buffer): number {
  const number = (at: number, size: number): number =>
    at + size > bytes.length
      ? 0
      : bytes[0] === 0x49
        ? bytes.readUIntLE(at, size)
        : bytes.readUIntBE(at, size);
  const pages = new Set<number>();
  for (let at = number(4, 4); at > 0 && !pages.has(at); at = number(at + 2 + number(at, 2) * 12, 4))
    pages.add(at);
  return pages.size;
}
