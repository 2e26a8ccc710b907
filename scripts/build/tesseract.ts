// Tesseract's packages take 65 MB, of which Node uses 14. So the build takes those parts along, and an install has no more.
import { copyFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import type { Plugin } from 'vite';
import { thenBuild } from './plugins';

const { resolve } = createRequire(import.meta.url);
const FILES = [
  ...['', '-simd', '-relaxedsimd'].map((kind) => `tesseract.js-core/tesseract-core${kind}.wasm`),
  '@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz',
];

export function tesseract(outDir: string): Plugin {
  async function writeBundle(): Promise<void> {
    await Promise.all(FILES.map((file) => copyFile(resolve(file), join(outDir, basename(file)))));
  }
  return thenBuild({
    plugins: [{ name: 'tesseract-files', writeBundle }],
    // It takes `node-fetch` only where Node has no fetch.
    ssr: { noExternal: true, external: ['node-fetch'] },
    build: {
      ssr: true,
      target: 'node20',
      outDir,
      license: { fileName: 'THIRD-PARTY.md' },
      rolldownOptions: {
        input: {
          index: resolve('tesseract.js'),
          worker: resolve('tesseract.js/src/worker-script/node/index.js'),
        },
        // Each core looks for its `.wasm` file in `__dirname`.
        output: { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name].cjs' },
      },
    },
  });
}
