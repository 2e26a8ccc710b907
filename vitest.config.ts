import { defineConfig } from 'vitest/config';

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
    include: ['{src-main,src-renderer,skills,scripts,evals,e2e}/**/*.test.{ts,tsx}'],
    exclude: ['e2e/model/**', 'e2e/interop/**', 'e2e/package/**'],
    // These catch hangs. No test asserts on speed.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 45_000, interval: 25 } },
    maxWorkers: 2,
  },
});
