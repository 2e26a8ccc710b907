import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['e2e/package/*.test.ts'],
    exclude: [],
    // This catches hangs. An install from git fetches every tool of the build.
    testTimeout: 600_000,
  },
});
