import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../e2e/kit/temporary';
import { changeCheck, parseCheck } from './checks';

const TEXT =
  'version: 1\nname: Sum # mine\ninput: 2+2\nexpect:\n  # The point.\n  contains: [4]\n  max_tokens: 900\n';

test('a BOM, CRLF and letter case make no difference', () => {
  const clean = parseCheck(TEXT, 'a');
  expect(clean.expect).toEqual({ contains: ['4'], max_tokens: 900 });
  expect(
    parseCheck(`\uFEFF${TEXT.replaceAll('\n', '\r\n').replace('max_tokens', 'MaxTokens')}`, 'a'),
  ).toEqual(clean);
});

test.each([
  [TEXT.replace('contains', 'contain'), 'a:6: Unknown key "contain". Did you mean "contains"?'],
  [TEXT.replace('version: 1', 'version: 2'), 'a:1: The check has a newer version'],
  [TEXT.replace('input: 2+2\n', ''), '"input" is missing'],
  [`${TEXT}  matches: "("\n`, 'a:8: Invalid regular expression'],
  ['', 'This is not a check'],
])('a broken check is refused with its cause (%#)', (text, cause) => {
  expect(() => parseCheck(text, 'a')).toThrow(cause);
});

test('a change keeps the comments', async () => {
  const path = join(tempFolder(), 'sum.check.yaml');
  writeFileSync(path, TEXT);
  const check = { ...parseCheck(TEXT, path), expect: { contains: ['4'], lacks: ['5'] } };
  await changeCheck(path, check);
  expect(readFileSync(path, 'utf8')).toMatch(/# mine[^]*# The point/);
  expect(parseCheck(readFileSync(path, 'utf8'), path)).toEqual(check);
});

test('a change keeps what the file got meanwhile, and is refused where both changed the same thing', async () => {
  const path = join(tempFolder(), 'sum.check.yaml');
  const base = parseCheck(TEXT, path);
  writeFileSync(path, TEXT.replace('2+2', '3+1'));
  await changeCheck(path, { ...base, name: 'Four' }, base);
  await expect(changeCheck(path, { ...base, input: '1+3' }, base)).rejects.toThrow('another program');
  expect(parseCheck(readFileSync(path, 'utf8'), path)).toMatchObject({ name: 'Four', input: '3+1' });
});
