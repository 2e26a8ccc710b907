// The pictures on a PDF's page, in a form that OCR takes.
import { type getDocumentProxy, getResolvedPDFJS } from 'unpdf';

export type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>['getPage']>>;

interface Bitmap {
  width: number;
  height: number;
  /** A bit, three bytes or four for each pixel. A mask has none, and a bit for each. */
  kind?: 1 | 2 | 3;
  data?: Uint8Array | string;
}

// PDF.js needs this, which Node 20 lacks, for each font. Without it, it sees nothing of a page after its first text.
if (!('transferToFixedLength' in ArrayBuffer.prototype))
  Reflect.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
    value(this: ArrayBuffer, length: number) {
      return this.slice(0, length);
    },
  });

/** A smaller picture is an ornament. */
const LEAST_PIXELS = 40_000;

/** As a PGM file, turned as the page shows it. The matrix takes the picture's unit square to the screen. */
function greyPicture(
  { width, height, kind = 1 }: Bitmap,
  data: Uint8Array,
  [a = 1, b = 0, c = 0, d = -1]: number[],
): Buffer {
  const isSideways = Math.abs(b) > Math.abs(a);
  const [flipX, flipY] = isSideways ? [b < 0, c > 0] : [a < 0, d > 0];
  const pixels = Buffer.alloc(width * height);
  const rowBytes = Math.ceil(width / 8);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      const at = (y * width + x) * (kind + 1);
      const grey =
        kind === 1
          ? ((data[y * rowBytes + (x >> 3)]! >> (7 - (x & 7))) & 1) * 255
          : kind === 3 && data[at + 3]! < 128
            ? 255
            : (data[at]! + 2 * data[at + 1]! + data[at + 2]!) >> 2;
      const [u, v] = [flipX ? width - 1 - x : x, flipY ? height - 1 - y : y];
      pixels[isSideways ? u * height + v : v * width + u] = grey;
    }
  const size = isSideways ? `${height} ${width}` : `${width} ${height}`;
  return Buffer.concat([Buffer.from(`P5\n${size}\n255\n`), pixels]);
}

export async function picturesOn(page: Page): Promise<{ pictures: Buffer[]; isBlank: boolean }> {
  const { OPS, Util } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList();
  const object = (id: string): Promise<Bitmap | null> =>
    new Promise((resolve) => (id.startsWith('g_') ? page.commonObjs : page.objs).get(id, resolve));
  const pictures: Buffer[] = [];
  const saved: number[][] = [];
  let matrix: number[] = page.getViewport({ scale: 1 }).transform;
  for (const [at, operator] of fnArray.entries()) {
    const args = argsArray[at];
    if (operator === OPS.save) saved.push(matrix);
    else if (operator === OPS.restore) matrix = saved.pop() ?? matrix;
    else if (operator === OPS.transform) matrix = Util.transform(matrix, args);
    else if (
      [OPS.paintImageXObject, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject].includes(operator)
    ) {
      const source: Bitmap | string = typeof args[0].data === 'string' ? args[0].data : args[0];
      const bitmap = typeof source === 'string' ? await object(source) : source;
      if (typeof bitmap?.data === 'object' && bitmap.data && bitmap.width * bitmap.height >= LEAST_PIXELS)
        pictures.push(greyPicture(bitmap, bitmap.data, matrix));
    }
  }
  return { pictures, isBlank: fnArray.length === 0 };
}
