// Text from a picture, by Tesseract. Its program and its English data are installed with Muster, so nothing is fetched.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type Tesseract from 'tesseract.js';

/** Of 100. Below it, what Tesseract gives is noise: a photo, handwriting or another script. */
const LEAST_CONFIDENCE = 50;

export const OCR_CAVEAT = 'which knows English, and can misread letters and numbers';

/** Gives no text where it can make out none. */
export type Recognise = (picture: Buffer) => Promise<string>;

/** The engine takes about 150 MB, so it lives only as long as `work` does. */
async function withTesseract<T>(work: (worker: Tesseract.Worker) => Promise<T>): Promise<T> {
  const require = createRequire(import.meta.url);
  const { createWorker, OEM, PSM } = require('#tesseract') as typeof Tesseract;
  const folder = dirname(require.resolve('#tesseract'));
  const worker = await createWorker('eng', OEM.LSTM_ONLY, {
    workerPath: join(folder, 'worker.cjs'),
    langPath: folder,
    cacheMethod: 'none',
    // Without one, a failed job is also thrown where nothing can catch it.
    errorHandler: () => {},
  });
  try {
    // As one block, a table's row stays on one line.
    await worker.setParameters({ tessedit_pageseg_mode: PSM.SINGLE_BLOCK, debug_file: '/dev/null' });
    return await work(worker);
  } finally {
    await worker.terminate();
  }
}

export const withOcr = <T>(work: (recognise: Recognise) => Promise<T>): Promise<T> =>
  withTesseract((worker) =>
    work(async (picture) => {
      const { text, confidence } = (await worker.recognize(picture, { rotateAuto: true })).data;
      return confidence < LEAST_CONFIDENCE ? '' : text.trim();
    }),
  );

/** Tesseract has the only WebP decoder among Muster's libraries. It reads no text for this. */
export const pngOf = (picture: Buffer): Promise<Buffer> =>
  withTesseract(async (worker) => {
    const { data } = await worker.recognize(picture, {}, { text: false, imageColor: true }).catch((cause) => {
      throw new Error('It is damaged, or is animated.', { cause });
    });
    return Buffer.from(data.imageColor?.split(',')[1] ?? '', 'base64');
  });
