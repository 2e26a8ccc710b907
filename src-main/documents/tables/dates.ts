// Dates as people write them. Each becomes ISO text, which sorts rightly and which SQLite's functions read.

/** The date under each order in which the text makes sense. */
export interface WrittenDate {
  dayFirst?: string;
  monthFirst?: string;
}

const MOST_CHARS = 50;
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];
/** As in Excel, a year of two digits from this one on is in the last century. */
const LAST_CENTURY_FROM = 30;
const TIME = /(?:,? +|T)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])m)?(Z|[-+]\d\d:\d\d)?$/i;
const YEAR_FIRST = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_AND_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- /](?:de )?(\p{L}+)\.?,?[- /](?:de )?(\d{4}|\d\d)$/u;
const NAME_AND_DAY = /^(\p{L}+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/u;

let months: Map<string, number> | undefined;

function monthNamed(name: string): number {
  months ??= new Map(
    LANGUAGES.flatMap((language) =>
      (['long', 'short'] as const).flatMap((month) => {
        const format = new Intl.DateTimeFormat(language, { month });
        const nameOf = (at: number): string =>
          format
            .format(new Date(2000, at, 15))
            .toLowerCase()
            .replace('.', '');
        return Array.from({ length: 12 }, (_, at) => [nameOf(at), at + 1] as const);
      }),
    ),
  ).set('sept', 9);
  return months.get(name.toLowerCase()) ?? 0;
}

const padded = (value: number | string): string => String(value).padStart(2, '0');

function iso(year: string, month: number, day: number, time: string): string | undefined {
  const full =
    year.length > 2 ? Number(year) : Number(year) + (Number(year) < LAST_CENTURY_FROM ? 2000 : 1900);
  const days = new Date(Date.UTC(full, month, 0)).getUTCDate();
  const exists = month >= 1 && month <= 12 && day >= 1 && day <= days;
  return exists ? `${full}-${padded(month)}-${padded(day)}${time}` : undefined;
}

function timeOf([, hours = '', minutes, seconds = '00', half, zone = '']: RegExpExecArray): string {
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hours;
  return ` ${padded(hour)}:${minutes}:${seconds}${zone}`;
}

const certain = (date: string | undefined): WrittenDate | undefined =>
  date === undefined ? undefined : { dayFirst: date, monthFirst: date };

/** Undefined for a text that is no date. */
export function readDate(written: string): WrittenDate | undefined {
  if (written.length > MOST_CHARS) return undefined;
  const clock = written.includes(':') ? TIME.exec(written.replace(/\s/g, ' ')) : null;
  const [text, time] = clock ? [written.slice(0, clock.index), timeOf(clock)] : [written, ''];
  let found = YEAR_FIRST.exec(text);
  if (found) return certain(iso(found[1]!, Number(found[2]), Number(found[3]), time));
  if ((found = YEAR_LAST.exec(text))) {
    const [, first = '', mark, second = '', year = ''] = found;
    // Such as 1.2.10, which is a version.
    if (mark === '.' && year.length === 2 && first.length + second.length < 4) return undefined;
    const dayFirst = iso(year, Number(second), Number(first), time);
    const monthFirst = iso(year, Number(first), Number(second), time);
    if (mark === '.' && dayFirst) return certain(dayFirst);
    return (dayFirst ?? monthFirst) ? { dayFirst, monthFirst } : undefined;
  }
  if ((found = DAY_AND_NAME.exec(text)))
    return certain(iso(found[3]!, monthNamed(found[2]!), Number(found[1]), time));
  found = NAME_AND_DAY.exec(text);
  return found ? certain(iso(found[3]!, monthNamed(found[1]!), Number(found[2]), time)) : undefined;
}
