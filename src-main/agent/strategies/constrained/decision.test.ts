import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDecision } from './decision';

test('steps read back as they were written, as a plan or as a bare list', () => {
  const call = fc.record({
    name: fc.constantFrom('a', 'b'),
    arguments: fc.dictionary(fc.stringMatching(/^\w+$/), fc.string()),
  });
  fc.assert(
    fc.property(fc.array(call, { minLength: 1 }), (calls) => {
      expect(readDecision(JSON.stringify({ steps: calls }))).toEqual({ calls, planned: true });
      expect(readDecision(JSON.stringify(calls))).toEqual({ calls, planned: false });
    }),
    { seed: 1 },
  );
});

test('other text is no decision, and never makes the reader throw', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json()), (text) => void expect(readDecision(text)).toBeUndefined()),
    { seed: 1, numRuns: 500 },
  );
});
