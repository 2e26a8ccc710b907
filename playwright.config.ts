import { join } from 'node:path';
import { defineConfig } from '@playwright/test';
import { CACHE } from './e2e/kit/paths';

// With this set, each agent takes 0.1 s longer to start. These tests use no TLS.
delete process.env.NODE_EXTRA_CA_CERTS;

// Each test has a new data folder, where the app would find none of its compiled code.
process.env.NODE_COMPILE_CACHE = join(CACHE, 'compiled');

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  projects: [
    { name: 'app', testDir: 'e2e/app' },
    // A run empties its output folder, and the two projects may run side by side.
    { name: 'package', testDir: 'e2e/package', outputDir: 'dist/test-results' },
  ],
  // Windows share one display, and so one focus.
  workers: 1,
  forbidOnly: true,
  reporter: 'list',
  // These catch hangs. No test asserts on speed.
  timeout: 300_000,
  expect: { timeout: 60_000 },
});
