import { defineConfig } from 'vitest/config';
import base from '../vitest.config.ts';

export default defineConfig({
  ...base,
  test: { ...base.test, include: ['bench/*.bench.ts'], fileParallelism: false, reporters: ['verbose'] },
});
