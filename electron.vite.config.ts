import { chmod } from 'node:fs/promises';
import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

const at = (path: string): string => resolve(import.meta.dirname, path);

// Packages under "dependencies" stay outside the bundles, because they load native code or files of their own.
// All else is bundled, so that an agent process starts by reading a few files.
export default defineConfig({
  main: {
    resolve: { alias: { 'muster/skill': at('src-main/skills/api.ts') } },
    plugins: [{ name: 'runnable-cli', writeBundle: () => chmod(at('out/main/cli.js'), 0o755) }],
    build: {
      target: 'node20',
      rolldownOptions: {
        external: ['node-llama-cpp'],
        input: {
          electron: at('src-main/hosts/electron/main.ts'),
          cli: at('src-main/hosts/cli/main.ts'),
          clerk: at('src-main/engine/clerk/main.ts'),
          agent: at('src-main/agent/main.ts'),
          'model-worker': at('src-main/models/embedded/worker/main.ts'),
          'reading-worker': at('src-main/engine/reading/worker.ts'),
          'skill-host': at('src-main/skills/host/main.ts'),
          'upkeep-worker': at('src-main/engine/upkeep/worker.ts'),
        },
      },
    },
  },
  preload: {
    build: {
      rolldownOptions: {
        input: { preload: at('src-main/hosts/electron/preload.ts') },
        // A sandboxed preload script cannot be an ES module.
        output: { format: 'cjs' },
      },
    },
  },
  renderer: {
    root: at('src-renderer'),
    resolve: { alias: { '@protocol': at('src-main/protocol') } },
    plugins: [react()],
    build: {
      minify: true,
      // The page loads from disk or loopback, where one bundle is fastest.
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: at('src-renderer/index.html'), checks: { moduleLevelDirective: false } },
    },
  },
});
