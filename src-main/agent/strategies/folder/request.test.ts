import { expect, test } from 'vitest';
import { addsUp, documentAskedBy, countsRows } from './request';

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
  ['How many orders for filters came from the east?', 'sales.xlsx', true],
  ['What is the number of employees in Oslo?', 'hr/Employees_2025.csv', true],
  ['How many gaskets were ordered?', 'orders.csv', false],
  ['What is the total of the orders?', 'orders.csv', false],
])('whether %j counts the rows of %s', (request, table, counts) => {
  expect(countsRows(request, table)).toBe(counts);
});
