import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { venvPython } from '../python/venv';

test('the pinned Python packages agree with each other', async () => {
  const { stdout } = await promisify(execFile)(await venvPython(), ['-m', 'pip', 'check']);
  expect(stdout).toContain('No broken requirements');
});
