import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tonesOf } from './agent-tones';

test('up to seven agents differ in colour, and a chosen colour is kept', () => {
  const ids = fc.uniqueArray(fc.string({ minLength: 1 }), { maxLength: 6 });
  fc.assert(
    fc.property(ids, (some) => {
      const agents = [...some.map((id) => ({ id: `a${id}` })), { id: 'last', color: 'Teal' }];
      const tones = tonesOf(agents);
      expect(tones.get('last')).toBe('teal');
      expect(new Set(tones.values()).size).toBe(agents.length);
    }),
    { seed: 1 },
  );
});
