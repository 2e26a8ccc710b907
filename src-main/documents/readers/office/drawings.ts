// What Word and PowerPoint files share: equations, charts, diagrams and pictures.
import type { Element } from 'domhandler';
import { format, isDateFormat } from 'numfmt';
import { attempt } from '../../../domain/attempt';
import { counted } from '../../document';
import { tableText } from '../table';
import { type Part, attribute, child, children, descendants, nameOf, textIn } from './archive';

/** Counts what a file holds and its text does not. */
export class Unread {
  private readonly counts = new Map<string, number>();

  add(noun: string): void {
    this.counts.set(noun, (this.counts.get(noun) ?? 0) + 1);
  }

  list(): string[] {
    return [...this.counts].flatMap(([noun, count]) => counted(count, noun));
  }
}

/** On one line, as in `(a+b)/(2)`. */
export function equationText(element: Element): string {
  const name = nameOf(element);
  const all = (part?: string): string[] => children(element, part).map(equationText);
  const of = (part: string): string => all(part).join('');
  const sign = (key: string, usual: string): string => attribute(child(element, `${name}Pr`, key)) ?? usual;
  const marked = (mark: string, part: string, text = of(part)): string => text && `${mark}(${text})`;
  switch (name) {
    case 't':
      return textIn(element);
    case 'f':
      return `(${of('num')})/(${of('den')})`;
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
      return of('e') + marked('_', 'sub') + marked('^', 'sup');
    case 'rad':
      return `${marked('root', 'deg') || '√'}(${of('e')})`;
    case 'd':
      return sign('begChr', '(') + all('e').join(sign('sepChr', '|')) + sign('endChr', ')');
    case 'nary':
      return `${sign('chr', '∫')}${marked('_', 'sub')}${marked('^', 'sup')} ${of('e')}`;
    case 'func':
      return `${of('fName')} ${of('e')}`;
    case 'limLow':
    case 'limUpp':
      return of('e') + marked(name === 'limLow' ? '_' : '^', 'lim');
    case 'acc':
    case 'bar':
      return of('e') + sign('chr', name === 'acc' ? '\u0302' : '\u0305');
    case 'm':
      return `[${all('mr').join('; ')}]`;
    case 'mr':
    case 'eqArr':
      return all('e').join(', ');
    default:
      return all().join('');
  }
}

/** The paragraphs below an element, without their formatting. */
export const plainLines = (element: Element | undefined): string[] =>
  descendants(element, 'p')
    .map((line) => descendants(line, 't').map(textIn).join(''))
    .filter(Boolean);

/** A date is kept as a count of days, and a percentage as a fraction. */
function pointText(point: Element): string {
  const text = textIn(point).trim();
  const pattern = attribute(point, 'formatCode') ?? textIn(child(point.parent as Element, 'formatCode'));
  if (!pattern || !text || !Number.isFinite(Number(text))) return text;
  const exact = attempt(() => isDateFormat(pattern) && /[dy]/i.test(pattern))
    ? 'yyyy-mm-dd'
    : pattern.includes('%') && '0.####%';
  return exact
    ? format(exact, Number(text)).replace('.%', '%')
    : String(Number(Number(text).toPrecision(15)));
}

/** A chart keeps a copy of the numbers that it draws. */
function chartText(chart: Element | undefined): string {
  const points = (series: Element, ...names: string[]): Map<string | undefined, string> =>
    new Map(
      names
        .flatMap((name) => descendants(child(series, name), 'pt'))
        .reverse()
        .map((point) => [attribute(point, 'idx'), pointText(point)] as const)
        .reverse(),
    );
  const series = descendants(chart, 'ser').map((one) => ({
    name: descendants(child(one, 'tx'), 'v').map(textIn).join(' '),
    labels: points(one, 'cat', 'xVal'),
    values: points(one, 'val', 'yVal'),
  }));
  const rows = series.flatMap(({ name, labels, values }) =>
    [...values].map(([at, value]) => [name, labels.get(at) ?? '', value]),
  );
  const title = plainLines(child(chart, 'chart', 'title')).join(' ');
  return rows.length > 0
    ? `[Chart] ${title}\n\n${tableText([['Series', 'Category', 'Value'], ...rows])}`
    : '';
}

/** The text of a `graphicData` element that holds a chart or a diagram. Undefined for any other. */
export function graphicText(data: Element, part: Part, unread: Unread): string | undefined {
  const [chart, diagram] = [child(data, 'chart'), child(data, 'relIds')];
  if (!chart && !diagram) return undefined;
  const text = chart
    ? chartText(part.withId(attribute(chart, 'id'))?.root)
    : plainLines(part.withId(attribute(diagram, 'dm'))?.root)
        .map((line) => `- ${line}`)
        .join('\n');
  if (!text) unread.add(chart ? 'chart' : 'diagram');
  return text;
}

/** `properties` may hold the description that its author gave. */
export function pictureText(properties: Element | undefined, unread: Unread): string {
  unread.add('picture');
  const description = attribute(properties, 'descr')?.replace(/\s+/g, ' ').trim();
  return description ? `[picture: ${description}]` : '[picture]';
}

export interface Look {
  struck?: boolean;
  shift?: 'raised' | 'lowered';
}

/** Marks what changes a text's meaning. `joinMarks` then joins the marks of neighbouring runs. */
export function withLook(text: string, { struck, shift }: Look): string {
  if (!text.trim()) return text;
  const shifted = shift ? `${shift === 'raised' ? '^' : '_'}(${text})` : text;
  return struck ? `~~${shifted}~~` : shifted;
}

export const joinMarks = (text: string): string => text.replaceAll('~~~~', '');
