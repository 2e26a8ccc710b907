import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['e2e/model/*.test.ts'],
    // These catch hangs. The first run also downloads the model.
    testTimeout: 600_000,
    hookTimeout: 900_000,
    // A model this small now and then garbles a right answer, and its prompt holds the date and a temporary path.
    retry: 2,
    // Each file runs a model, and a model takes the machine.
    fileParallelism: false,
    disableConsoleIntercept: true,
  },
});
