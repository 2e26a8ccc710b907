import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutJson } from './cut-json';

const gap = (from: number, to: number): string => `<"${to - from}">`;

test.each([
  ['{"text":"ab|cd\\nef|gh","ok":true}', { text: 'ab<"6">gh', ok: true }],
  ['{"rows":[1,2,3|3,4,5|5,6],"ok":true}', { rows: [1, 2, '<"7">', 6], ok: true }],
  ['[{"a":"xx|xx","b":1},{"a":"y|y"},{"a":"z"}]', [{ a: 'xx<"21">' }, { a: 'z' }]],
  ['{"a":1,"lo|ng":2,"c"|:3,"d":4}', { a: 1, '…': '<"14">', d: 4 }],
])('%s loses what lies between the bars', (marked, expected) => {
  const json = marked.replaceAll('|', '');
  expect(JSON.parse(cutJson(json, marked.indexOf('|'), marked.lastIndexOf('|') - 1, gap))).toEqual(expected);
});

test('wherever JSON is cut, the rest is JSON, and the note says exactly what is missing', () => {
  const values = fc.array(fc.oneof(fc.jsonValue(), fc.string({ unit: fc.constantFrom(...'"\\\n\0u,]{é') })));
  const property = fc.property(values, fc.boolean(), fc.nat(), fc.nat(), (value, spaced, a, b) => {
    const json = JSON.stringify(value, null, spaced ? 1 : 0);
    const head = 1 + (a % (json.length - 1));
    const tail = head + 1 + (b % (json.length - head));
    let missing = [0, 0];
    const short = cutJson(json, head, tail, (...span) => ((missing = span), gap(...span)));
    expect(() => JSON.parse(short), short).not.toThrow();
    expect(missing[0]).toBeLessThanOrEqual(head);
    expect(short.startsWith(json.slice(0, missing[0])) && short.endsWith(json.slice(missing[1]))).toBe(true);
  });
  fc.assert(property, { seed: 9, numRuns: 2000 });
});
