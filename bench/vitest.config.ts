import { defineConfig } from 'vitest/config';
import base from '../vitest.config.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['bench/*.bench.ts', 'bench/table/*.bench.ts'],
    globalSetup: 'bench/table/print.ts',
    fileParallelism: false,
    testTimeout: 600_000,
    reporters: ['verbose'],
  },
});
