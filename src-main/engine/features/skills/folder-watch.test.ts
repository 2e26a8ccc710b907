import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../../../e2e/kit/temporary';
import { watchFolders } from './folder-watch';

test('a folder that appears later is reported, and so are changes in it', async () => {
  const folder = join(tempFolder(), 'skills');
  let changes = 0;
  onTestFinished(await watchFolders([folder], () => changes++));
  mkdirSync(folder);
  await expect.poll(() => changes).toBe(1);
  const afterSave = () => {
    writeFileSync(join(folder, 'new.ts'), String(Date.now()));
    return changes;
  };
  await expect.poll(afterSave).toBeGreaterThan(1);
});
