import { expect, test } from 'vitest';
import { withOwnSpaces } from './spaces';

test.each([
  ['.', 'Ġ.', ' .'],
  ['find. -name', 'findĠ.Ġ-name', 'find . -name'],
  ["\n   ? b : f('s' )", "ĊĠĠĠĠ?ĠbĠ:Ġf(Ġ's'Ġ)", "\n    ? b : f( 's' )"],
  ['été!', 'Ã©tÃ©Ġ!', 'été !'],
  ['a, b.', 'a,Ġb.', 'a, b.'],
  ['other.', 'textĠ.', 'other.'],
])('%j with the tokens %j is %j', (text, spelled, exact) => expect(withOwnSpaces(text, spelled)).toBe(exact));
