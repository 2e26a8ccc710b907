import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs } from '../../../e2e/kit/system';
import { tempFolder } from '../../../e2e/kit/temporary';
import { matcherOf } from './local-paths';

const FILES = [
  'hr/pay.csv',
  'hr/2026/.bonus',
  'old/hr/pay.csv',
  'hrs.txt',
  'Pay (2026) [b].xlsx',
  'cafe\u0301/menu',
];
const [PAY, BONUS, OLD, HOURS, SHEET, MENU] = FILES;

test.each([
  ['hr/**', [PAY, BONUS]],
  ['hr', [PAY, BONUS, OLD]],
  [' HR/ ', [PAY, BONUS, OLD]],
  ['./hr', [PAY, BONUS]],
  ['/hr/', [PAY, BONUS]],
  ['hr\\*', [PAY, BONUS]],
  ['FOLDER/hr', [PAY, BONUS]],
  ['*.CSV', [PAY, OLD]],
  ['hr/*.csv', [PAY]],
  ['**/*.{txt,xlsx}', [HOURS, SHEET]],
  ['Pay (2026) [b].xlsx', [SHEET]],
  ['café', [MENU]],
  ['linked', [PAY, BONUS]],
  ['linked/*.csv', [PAY]],
  ['**', FILES],
  ['.', FILES],
  ['', []],
])('%j covers %j', async (glob, expected) => {
  needs('symbolic links');
  const folder = tempFolder();
  mkdirSync(join(folder, 'hr'));
  symlinkSync('hr', join(folder, 'linked'));
  const matches = await matcherOf([{ folder, globs: [glob.replace('FOLDER', folder)] }]);
  expect(FILES.filter((file) => matches(join(folder, file)))).toEqual(expected);
});
