import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDate } from './dates';
import { readNumber } from './numbers';

const SEEDED = { seed: 16, numRuns: 200 };

test('an amount is read back as each country writes it', () => {
  const ways = [
    ['en-US', 'USD', 'point'],
    ['en-IN', 'INR', 'point'],
    ['de-CH', 'CHF', 'point'],
    ['de-DE', 'EUR', 'comma'],
    ['fr-FR', 'EUR', 'comma'],
    ['sv-SE', 'SEK', 'comma'],
    ['pt-BR', 'BRL', 'comma'],
  ] as const;
  const formats = ways.map(([locale, currency, mark]) => ({
    mark,
    format: new Intl.NumberFormat(locale, { style: 'currency', currency, currencySign: 'accounting' }),
  }));
  fc.assert(
    fc.property(fc.integer(), fc.constantFrom(...formats), (cents, { mark, format }) => {
      expect(readNumber(format.format(cents / 100))?.[mark]).toBe(cents / 100);
    }),
    SEEDED,
  );
  expect(
    ['007', '1234567890123456', '+49 170 123', '1.2.3', '12a', '-', '3E5'].map(readNumber).filter(Boolean),
  ).toEqual([]);
});

test('a date is read back as each country writes it', () => {
  const formats = ['en-US', 'en-GB', 'de-DE', 'fr-FR', 'es-ES', 'ja-JP'].flatMap((locale) =>
    (['short', 'medium', 'long'] as const).map((dateStyle) => ({
      order: locale === 'en-US' ? ('monthFirst' as const) : ('dayFirst' as const),
      format: new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC' }),
    })),
  );
  const dates = fc.date({ min: new Date('1990-01-01'), max: new Date('2029-12-31'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, fc.constantFrom(...formats), (date, { order, format }) => {
      expect(readDate(format.format(date))?.[order]).toBe(date.toISOString().slice(0, 10));
    }),
    SEEDED,
  );
  expect(readDate('3/14/2024 12:05 AM')).toEqual({ monthFirst: '2024-03-14 00:05:00' });
  expect(readDate('30/02/2024')).toBeUndefined();
});
