// A picture in a form and size that every model with vision takes.
import { pngOf } from './ocr';
import { pictureSize } from './picture-size';
import { MAX_MEGAPIXELS } from './readers/picture';

const TYPES: Record<string, string> = { png: 'image/png', jpg: 'image/jpeg' };
/** Services scale a larger picture down themselves. */
const LONGEST_SIDE = 2000;
const MAX_BYTES = 2 ** 20;

/** `data` is in base64. Throws where the picture is damaged or too large. */
export async function pictureForModel(bytes: Buffer): Promise<{ media_type: string; data: string }> {
  const size = pictureSize(bytes);
  if (!size) throw new Error('It is damaged, or is no picture.');
  const { width, height, type = '', orientation = 1 } = size;
  if (width * height > MAX_MEGAPIXELS * 1e6)
    throw new Error(`It has more than ${MAX_MEGAPIXELS} megapixels.`);
  // llama.cpp's server fails a whole request that has one.
  if (type === 'webp') return pictureForModel(await pngOf(bytes));
  const isLarge = Math.max(width, height) > LONGEST_SIDE;
  const media_type = TYPES[type];
  if (media_type && !isLarge && bytes.length <= MAX_BYTES && orientation === 1)
    return { media_type, data: bytes.toString('base64') };
  const { Jimp } = await import('jimp');
  const picture = await Jimp.fromBuffer(bytes, { 'image/jpeg': { maxMemoryUsageInMB: 1500 } });
  if (isLarge) picture.scaleToFit({ w: LONGEST_SIDE, h: LONGEST_SIDE });
  // JPEG has no transparency, and would show it as black.
  const paper = new Jimp({ width: picture.width, height: picture.height, color: 0xffffffff });
  const jpeg = await paper.composite(picture).getBuffer('image/jpeg', { quality: 80 });
  return { media_type: 'image/jpeg', data: jpeg.toString('base64') };
}
