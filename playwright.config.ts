import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e/app',
  // Windows share one display, and so one focus.
  workers: 1,
  forbidOnly: true,
  reporter: 'list',
  // These catch hangs. No test asserts on speed.
  timeout: 180_000,
  expect: { timeout: 30_000 },
});
