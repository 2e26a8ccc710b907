import { expect, test } from 'vitest';
import { addsUp, documentAskedBy } from './request';

test.each([
  ['Save both as a Word report.', 'report.docx'],
  ['What did Oslo cost? Write it to trips/oslo.docx.', 'trips/oslo.docx'],
  ['What did Oslo cost, and can you save it as oslo.md?', 'oslo.md'],
  ['Make a report from policy.docx.', 'report.docx'],
  ['How do you write a report of an accident?', undefined],
  ['Where do you save notes.txt?', undefined],
  ['Who signs the report?', undefined],
])('%s', (request, path) => expect(documentAskedBy(request)).toBe(path));

test('to ask what something means is not to ask for a mean', () => {
  expect(['What does code 3 mean?', 'What is the mean price?'].map(addsUp)).toEqual([false, true]);
});
