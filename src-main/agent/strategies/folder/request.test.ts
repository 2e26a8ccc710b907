import { expect, test } from 'vitest';
import { addsUp, documentAskedBy, questionsIn } from './request';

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

test.each([
  [
    'What was sold in March, and which product sold most?',
    ['What was sold in March?', 'Which product sold most?'],
  ],
  ['What did Oslo cost? Are taxis refunded?', ['What did Oslo cost?', 'Are taxis refunded?']],
  ['Which product sold most, and how many did it sell?'],
  ['Which product sold most, and how many units were sold?'],
  ['In March, what was sold, and which product sold most?'],
  ['What did Oslo and what did Rome cost together?'],
])('the questions of %j', (request, parts = [request]) => expect(questionsIn(request)).toEqual(parts));
