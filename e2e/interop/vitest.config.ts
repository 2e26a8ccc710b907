import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['e2e/interop/**/*.test.ts'],
    exclude: [],
    globalSetup: 'e2e/python/venv.ts',
  },
});
