import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withChange } from './edits';
import { frontOf, split } from './split';

test('no request is on both sides, whatever the order of the rows', () => {
  const requests = (cases) => cases.map(({ check }) => check.input.toLowerCase());
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[abAB]{1,3}$/), { minLength: 10 }), (inputs) => {
      const cases: any[] = inputs.map((input) => ({ check: { input } }));
      const { seen, unseen } = split(cases);
      expect(seen.length + unseen.length).toBe(cases.length);
      expect(requests(seen).filter((one) => requests(unseen).includes(one))).toEqual([]);
      expect(requests(split(cases.toReversed()).unseen)).toEqual(requests(unseen));
    }),
    { seed: 19 },
  );
});

test('the front keeps a weak candidate that alone passes a case', () => {
  const candidates = ['a', 'abc', 'd', 'abc', ''].map((keys) => ({ passes: new Set(keys) }));
  expect(frontOf(candidates).map((one) => candidates.indexOf(one))).toEqual([1, 2]);
});

test('a change cannot name a secret that the agent did not have', () => {
  const agent = { id: 'a', instructions: 'Use ${secret:OWN}.' };
  const [{ after }] = withChange(
    [],
    agent,
    'instructions',
    'Use ${secret:OWN}, ${secret:B}, $${secret:C}, ${x${secret:D}}',
  );
  expect(after.match(/\$\{secret:\w+\}/g)).toEqual(['${secret:OWN}']);
});
