const HOUR_MS = 60 * 60 * 1000;
const HOURS: Record<string, number> = { hour: 1, day: 24, week: 7 * 24, month: 31 * 24, year: 366 * 24 };

/** The time from which a request wants the news: a date in it, a span, or else a day ago. */
export function sinceIn(request: string, now: number): number {
  const [, day, time] =
    /(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?))?/.exec(request) ?? [];
  const date = Date.parse(`${day}T${time ?? '00:00'}`);
  if (day && !Number.isNaN(date)) return date;
  const [, count = '1', unit = 'day'] =
    /\b(?:(\d{1,4}) +)?(hour|day|week|month|year)s?\b/i.exec(request) ?? [];
  return now - Number(count) * (HOURS[unit.toLowerCase()] ?? 24) * HOUR_MS;
}
