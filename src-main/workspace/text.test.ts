import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { type Change, planChange } from './plan';
import { decodeText } from './text/encoding';
import { withPlainEnds } from './text/line-ends';

const bytesAfter = (before: Buffer | string | undefined, change: Change) =>
  planChange('a.txt', typeof before === 'string' ? Buffer.from(before) : before, change, {
    isWithheld: false,
  }).bytes;

const FORMS: [encoding: string, bom: string][] = [
  ['utf8', ''],
  ['utf8', '\uFEFF'],
  ['utf16le', '\uFEFF'],
  ['utf16be', '\uFEFF'],
  ['utf16le', ''],
  ['utf16be', ''],
  ['utf32le', '\uFEFF'],
  ['win1252', ''],
];
const word = fc.constantFrom(
  'Crème',
  'Müller',
  'café',
  '€12',
  'It’s',
  'Straße',
  'año',
  'order',
  'paid',
  '3.50',
);
const words = fc.array(word, { minLength: 1, maxLength: 4 }).map((some) => some.join(';'));
const rows = fc.array(fc.tuple(words, fc.constantFrom('\n', '\r\n', '\r')), { minLength: 3, maxLength: 12 });

test('a change of one line leaves every other byte, in any encoding and mix of line ends', () => {
  fc.assert(
    fc.property(rows, fc.constantFrom(...FORMS), fc.nat(), words, (given, [encoding, bom], index, fresh) => {
      const lines = given.map(([text, end], at) => [`Pâté number ${at};${text}`, end]);
      const at = index % lines.length;
      const save = (some: string[][]) => iconv.encode(bom + some.flat().join(''), encoding);
      const changed = lines.with(at, [`Zoë;${fresh}`, lines[at][1]]);
      const plain = (some: string[][]) => some.map(([text]) => `${text}\n`).join('');

      expect(withPlainEnds(decodeText(save(lines)).text)).toBe(plain(lines));
      expect(bytesAfter(save(lines), { text: plain(changed) })).toEqual(save(changed));
      // The edit spans the lines before it, as copied from a read.
      const [oldText, newText] = [lines, changed].map((some) => plain(some.slice(0, at + 1)));
      expect(bytesAfter(save(lines), { oldText, newText })).toEqual(save(changed));
    }),
    { seed: 13, numRuns: 300 },
  );
});

test('whatever the line ends, a file then reads as the text that was given', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r', '\r\n'), maxLength: 14 });
  fc.assert(
    fc.property(text, text, text, (start, end, fresh) => {
      const read = (change: Change) => withPlainEnds(bytesAfter(`${start}#${end}`, change).toString());
      expect(read({ text: fresh })).toBe(withPlainEnds(fresh));
      expect(read({ oldText: '#', newText: fresh })).toBe([start, fresh, end].map(withPlainEnds).join(''));
    }),
    { seed: 13, numRuns: 400 },
  );
});

test('a new line gets the end that most lines have, and a new file the ends that are given', () => {
  expect(bytesAfter('a\r\nb\nc\r\n', { text: 'new\na\nb\nc\n' }).toString()).toBe('new\r\na\r\nb\nc\r\n');
  expect(bytesAfter('a\nb\n', { text: 'a\r\nc\r\n' }).toString()).toBe('a\nc\n');
  expect(bytesAfter(undefined, { text: '\uFEFFa\r\nb\n' }).toString()).toBe('\uFEFFa\r\nb\n');
});

test.each([
  ['gbk', '姓名,年龄\n张三,30\n你好世界'],
  ['cp949', '이름,나이\n김철수,30\n안녕하세요'],
  ['shiftjis', '名前,年齢\r\n田中太郎,30\r\nこんにちは'],
  ['win1252', 'price\n£5\n'],
  ['win1252', 'Citroën;Hélène;crêpe\n'],
  ['win1252', '½ cup\n'],
  ['win1251', 'Имя;Город\nИван Петров;Москва\n'],
  ['win1253', 'Όνομα;Πόλη\nΓιώργος;Αθήνα'],
  ['big5', '姓名,年齡\n張三,30\n歡迎來到臺灣'],
  ['win1254', 'Ayşe Yılmaz;Muğla'],
  ['win1250', '<meta charset="windows-1250">Łódź\n'],
  ['win1252', `${'12,abc\n'.repeat(30_000)}3,Renée and Zoë\n`],
  ['iso-8859-2', '<meta charset="iso-8859-2">Łódź\n'],
  ['koi8-r', '<meta charset="koi8-r">Москва\n'],
  ['win874', '<meta charset="windows-874">สวัสดี\n'],
  ['utf8', '<meta charset="iso-8859-1">café\n'],
  ['win1250', 'imię;miasto\nŁukasz;Łódź\nżółć gęślą'],
  ['win1250', 'jméno;město\nJiří Novák;Plzeň\nTomáš Dvořák;České Budějovice\n'],
  ['win1257', 'Darbuotojas turi teisę į dvidešimt dienų atostogų. Atlyginimas mokamas kiekvieną mėnesį.\n'],
  ['utf8', 'item,count,price\nCrème\0,4,3.50\nPâté,9,12.00\nMüller,2,1.25\n'],
  ['utf8', 'BMI,name\n22,Zoë\n'],
  ['utf8', '\x1b[31mred\x1b[0m\n'],
])('text in %s is read, and written back as such (%#)', (encoding, text) => {
  const bytes = iconv.encode(text, encoding);
  expect(decodeText(bytes, 'en').text).toBe(text);
  expect(bytesAfter(bytes, { text: `${text}.` }).equals(iconv.encode(`${text}.`, encoding))).toBe(true);
});

test.each([
  ['pl', 'win1250', 'id;name;when\r\n795;Węgry;lipiec sobota\r\n'],
  ['lt', 'win1257', 'vardas;miestas\nŽemaitė;Panevėžys\nąžuolas ir ūkis'],
])(
  'a few words that also fit Windows-1252 are read for a user of %s, and others are told',
  (language, encoding, text) => {
    const bytes = iconv.encode(text, encoding);
    expect(decodeText(bytes, language).text).toBe(text);
    expect(decodeText(bytes, 'en').doubt).toContain(`may be Windows-${encoding.slice(3)}`);
  },
);

test('Western text that fits its own code page best raises no doubt', () => {
  expect(decodeText(iconv.encode('Müller;Köln;12,50 €\r\n', 'win1252'), 'en').doubt).toBeUndefined();
});

test('no name of an encoding in a page makes it unreadable', () => {
  const numbers = [874, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258];
  const names = [
    ...numbers.map((one) => `windows-${one}`),
    ...Array.from({ length: 16 }, (_, at) => `iso-8859-${at + 1}`),
  ];
  for (const name of [...names, 'koi8-u', 'euc-jp', 'utf-7', 'nonsense'])
    expect(decodeText(Buffer.from(`<meta charset="${name}">plain`)).text).toMatch(/plain$/);
});

test('plain ASCII goes on as UTF-8, unless it declares another encoding', () => {
  expect(bytesAfter('tea\n', { text: '茶\n' }).toString()).toBe('茶\n');
  const page = '<meta charset="iso-8859-1">';
  expect(bytesAfter(page, { text: `${page}é` }).toString('latin1')).toBe(`${page}é`);
});

test.each([
  [iconv.encode('Crème;4\n', 'win1252'), 'Crème → 5\n', 'Windows-1252, which cannot hold "→" (U+2192)'],
  ['a', 'half \uD83D', 'cannot hold U+D83D'],
  ['a', 'caf\uFFFD', 'could not be read'],
  [Buffer.from('\xEF\xBB\xBFcaf\xE9', 'latin1'), 'tea', 'no valid UTF-8'],
  [Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), 'tea', 'not a text file'],
  ['a', 'a\n[Page 1 of 3. For more, call again with page 2.]', '[Page 1 of 3.'],
  ['a', 'a\n[… 120 characters left out to fit the context. To read on: …]\nz', 'not shown'],
  ['a', 'a\n[900 characters left out]\nz', 'not shown'],
  ['key=hunter22', 'key=[secret]', 'hidden from you'],
])('a write that would damage a file is refused (%#)', (before, text, cause) => {
  expect(() => bytesAfter(before, { text })).toThrow(cause);
});

test('a file that holds a marker already may keep it', () => {
  expect(bytesAfter('[Page 1 of 2.]\n\uFFFD a', { oldText: ' a', newText: ' b' }).toString()).toBe(
    '[Page 1 of 2.]\n\uFFFD b',
  );
});
