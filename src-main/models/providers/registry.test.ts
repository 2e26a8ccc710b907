import { expect, test } from 'vitest';
import { PROVIDERS } from '../../protocol/team/providers';

// A client is loaded by its name, so the compiler cannot tell that one is missing.
test('each provider in the table has a folder with its client, and each folder an entry', () => {
  expect(Object.keys(import.meta.glob('./*/provider.ts')).toSorted()).toEqual(
    Object.keys(PROVIDERS)
      .map((name) => `./${name}/provider.ts`)
      .toSorted(),
  );
});
