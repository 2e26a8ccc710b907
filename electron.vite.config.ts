import { chmod } from 'node:fs/promises';
import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { dependencies } from './package.json';
import { droppableSchemas, thenBuild } from './scripts/build/plugins';
import { tesseract } from './scripts/build/tesseract';

const at = (path: string): string => resolve(import.meta.dirname, path);
/** The licence of each package in a bundle is written beside it. */
const license = { fileName: 'THIRD-PARTY.md' };

// There is a process for each agent, so it has a bundle of its own, with only what it uses.
const agent = thenBuild({
  plugins: [droppableSchemas()],
  ssr: { noExternal: true, external: Object.keys(dependencies) },
  build: {
    ssr: true,
    target: 'node20',
    outDir: at('out/main'),
    emptyOutDir: false,
    license: { fileName: `agent/${license.fileName}` },
    rolldownOptions: {
      input: { agent: at('src-main/agent/main.ts') },
      output: {
        chunkFileNames: 'agent/[name].js',
        codeSplitting: { groups: [{ name: 'core', tags: ['$initial'] }] },
      },
    },
  },
});

// Packages under "dependencies" stay outside the bundles, because they load native code or files of their own.
// All else is bundled, so that an agent process starts by reading a few files.
export default defineConfig({
  main: {
    resolve: { alias: { 'muster/skill': at('src-main/skills/api.ts') } },
    plugins: [
      agent,
      tesseract(at('out/main/tesseract')),
      { name: 'runnable-cli', writeBundle: () => chmod(at('out/main/cli.js'), 0o755) },
    ],
    build: {
      target: 'node20',
      license,
      rolldownOptions: {
        external: ['node-llama-cpp'],
        input: {
          electron: at('src-main/hosts/electron/entry.ts'),
          cli: at('src-main/hosts/cli/main.ts'),
          'built-in-skills': at('src-main/skills/host/built-in.ts'),
          'model-worker': at('src-main/models/embedded/worker/main.ts'),
          'engine-worker': at('src-main/engine/worker.ts'),
          'index-worker': at('src-main/documents/search/worker.ts'),
          'skill-host': at('src-main/skills/host/main.ts'),
        },
        // With no hash in its name, a new version of a file takes the old one's place in the cache of compiled code.
        output: { chunkFileNames: 'chunks/[name].js' },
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
    resolve: {
      alias: {
        '@domain': at('src-main/domain'),
        '@protocol': at('src-main/protocol'),
        '@rpc': at('src-main/rpc'),
      },
    },
    plugins: [react(), droppableSchemas()],
    build: {
      minify: true,
      license,
      // The page loads from disk or loopback, so only large libraries that a launch can do without are split off.
      chunkSizeWarningLimit: 2000,
      rolldownOptions: {
        input: at('src-renderer/index.html'),
        checks: { moduleLevelDirective: false },
      },
    },
  },
});
