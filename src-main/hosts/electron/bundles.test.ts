import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { bundlesIn } from './bundles';

test('bundles are found among flags, as paths or URLs, in any letter case', () => {
  const [folder, odd] = [resolve('downloads'), resolve('a b', 'Bündel #1.MUSTER')];
  const argv = ['--log-file=x.muster', '.', 'notes.zip', 'a.muster', pathToFileURL(odd).href, odd];
  expect(bundlesIn(argv, folder)).toEqual([resolve(folder, 'a.muster'), odd, odd]);
  expect(bundlesIn(['file:///%.muster'], folder)).toEqual(['file:///%.muster']);
});
