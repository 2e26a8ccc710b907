import { defineConfig } from 'vitest/config';
import type { ProjectConfig } from 'vitest/node';

const project = (name: string, test: ProjectConfig) => ({ extends: true as const, test: { name, ...test } });

export default defineConfig({
  resolve: {
    alias: {
      '@domain': `${import.meta.dirname}/src-main/domain`,
      '@protocol': `${import.meta.dirname}/src-main/protocol`,
      '@rpc': `${import.meta.dirname}/src-main/rpc`,
      'muster/skill': `${import.meta.dirname}/src-main/skills/api.ts`,
    },
  },
  test: {
    // These catch hangs. No test asserts on speed.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 100_000, interval: 25 } },
    maxWorkers: 2,
    projects: [
      project('main', {
        include: ['{src-main,src-renderer,skills,scripts,evals,e2e}/**/*.test.{ts,tsx}'],
        exclude: ['e2e/model/**', 'e2e/interop/**', 'e2e/package/**'],
        // With this set, each of thousands of processes takes 0.1 s longer to start. These tests use no TLS.
        env: { NODE_EXTRA_CA_CERTS: '' },
      }),
      project('interop', {
        include: ['e2e/interop/*.test.ts'],
        globalSetup: ['e2e/python/venv.ts', 'e2e/interop/opencode.ts'],
      }),
      project('model', {
        include: ['e2e/model/*.test.ts'],
        // The first run also downloads the model.
        testTimeout: 600_000,
        hookTimeout: 900_000,
        // A model this small now and then garbles a right answer, and its prompt holds the date and a temporary path.
        retry: 2,
        // Each file runs a model, and a model takes the machine.
        fileParallelism: false,
        disableConsoleIntercept: true,
      }),
      // An install from git fetches every tool of the build.
      project('package', { include: ['e2e/package/*.test.ts'], testTimeout: 600_000 }),
      project('bench', {
        include: ['bench/*.bench.ts', 'bench/table/*.bench.ts'],
        globalSetup: 'bench/table/print.ts',
        fileParallelism: false,
        testTimeout: 600_000,
      }),
    ],
  },
});
