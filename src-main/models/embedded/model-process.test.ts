import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../../e2e/kit/temporary';
import { ModelProcess } from './model-process';

test('a model process that is ended leaves no file behind', async () => {
  const entry = join(tempFolder(), 'worker.cjs');
  writeFileSync(
    entry,
    `const value = process.argv[2];
    require('node:fs').mkdirSync(value + '/state', { recursive: true });
    process.on('message', ({ id }) => process.send({ id, result: { ok: true, value } }));`,
  );
  const model = new ModelProcess(entry);
  const scratch = await model.run<string>({ op: 'probe' });
  expect(existsSync(scratch)).toBe(true);
  await model.close();
  expect(existsSync(scratch)).toBe(false);
});
