import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeParts } from '../../domain/parts';
import { estimateTokens } from '../../models/tokens';
import { type Fit, type LongText, fitPrompt } from './budget';
import { digestOf } from './digest';
import { Transcript } from './transcript';
import { ContextWindow, type Frame } from './window';

test('every round fits, and old texts stay as they were while there is room', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(30_000), { maxLength: 8 }), (lengths) => {
      const texts: LongText[] = [];
      let fit: Fit | undefined;
      let before: string[] = [];
      for (const [number, length] of lengths.entries()) {
        texts.push({ number, text: 'x'.repeat(length) });
        const now = fitPrompt(6000, { fixed: 10, turns: [], texts }, fit);
        expect(estimateTokens(now.texts.join(''))).toBeLessThanOrEqual(6000);
        if (estimateTokens(before.join('')) < 4000) expect(now.texts.slice(0, -1)).toEqual(before);
        [fit, before] = [now, now.texts];
      }
    }),
    { seed: 1 },
  );
});

test('whatever the sizes of arguments and results, each prompt fits, has the task, and has every call’s result', () => {
  const size = fc.oneof(fc.nat(300), fc.nat(60_000));
  const rounds = fc.array(fc.array(fc.tuple(size, size), { minLength: 1, maxLength: 3 }), {
    maxLength: 40,
    size: 'max',
  });
  const frame: Frame = { view: 'native', system: 'Orders' };
  fc.assert(
    fc.property(fc.integer({ min: 3000, max: 24_000 }), rounds, (room, all) => {
      const transcript = new Transcript();
      const window = new ContextWindow('The task', transcript, []);
      for (const [round, sizes] of all.entries()) {
        const calls = sizes.map(([given, got], at) => ({
          id: `${round}.${at}`,
          name: 'write',
          arguments: { content: 'a'.repeat(given) },
          result: 'r'.repeat(got),
          wrote: [`${round}.txt`],
        }));
        transcript.round(
          calls.map(({ id, name, arguments: given }) => ({ type: 'call', id, name, arguments: given })),
          calls,
        );
        const due = window.dueCompaction(frame, room);
        if (due) window.apply(digestOf(transcript.entries.slice(0, due.entries), 'n'.repeat(50_000), room));
        const parts = window.build(() => frame, room).prompt.messages.flatMap((one) => one.parts);
        expect(estimateTokens(describeParts(parts))).toBeLessThanOrEqual(room);
        expect(parts[1]).toEqual({ type: 'text', text: 'The task' });
        expect(parts.flatMap((part) => (part.type === 'result' ? part.call_id : []))).toEqual(
          parts.flatMap((part) => (part.type === 'call' ? part.id : [])),
        );
      }
    }),
    { seed: 2, numRuns: 60 },
  );
});
