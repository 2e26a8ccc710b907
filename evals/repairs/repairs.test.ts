import { expect, test } from 'vitest';
import { needs } from '../../e2e/kit/system';
import { solves } from '../test-support';
import { HELD_OUT_REPAIRS } from './held-out';
import { repairItem } from './repair';
import { TUNING_REPAIRS } from './tuning';

test.for([...TUNING_REPAIRS, ...HELD_OUT_REPAIRS])('the judge of $id', async (repair) => {
  needs('python3');
  const item = repairItem(repair);
  const files = { ...repair.files };
  for (const [path, before, after] of repair.mend) files[path] = files[path]!.replace(before, after);
  const tests = Object.keys(files).find((path) => path.includes('test'))!;
  const outcomes = [files, repair.files, { ...files, [tests]: '' }];
  expect(await Promise.all(outcomes.map((one) => solves(item, { files: one })))).toEqual([
    true,
    false,
    false,
  ]);
});
