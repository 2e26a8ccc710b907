import { expect, test } from 'vitest';
import { kindsFor } from './questions';

test.each([
  ['Hello there!', true],
  ['Thanks for the fix.', true],
  ['Put a greeting in hello.txt', false],
  ['Please write a hello for our new colleague.', false],
])('whether %j may be taken for a greeting', (request, may) => {
  expect(kindsFor(request, false).includes('greeting')).toBe(may);
});
