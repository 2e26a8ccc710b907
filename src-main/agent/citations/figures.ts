// Whether a text states a figure, however each of them writes it.

const FIGURE = /\d+(?:[.,'\u00A0\u202F]\d+)*/g;
const GROUPED_BY_SPACES = /\b\d{1,3}(?: \d{3})+(?:[.,]\d+)?/g;
const IN_WORDS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty'.split(
    ' ',
  );
const TENS = 'thirty forty fifty sixty seventy eighty ninety hundred'.split(' ');
export const MONTHS =
  'january february march april may june july august september october november december'.split(' ');

/** With a decimal point, and with a decimal comma. */
function readingsOf(figure: string): { value: number; decimals: number }[] {
  const bare = figure.replace(/['\s]/g, '');
  return [bare, bare.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.'))]
    .filter((text) => /^(\d+|\d{1,3}(,\d{2,3})*,\d{3})(\.\d+)?$/.test(text))
    .map((text) => ({ value: Number(text.replaceAll(',', '')), decimals: text.split('.')[1]?.length ?? 0 }));
}

/** The number of a list's item is none. */
export const figuresIn = (text: string): string[] => text.replace(/^\W*\d+[.)]\s/, '').match(FIGURE) ?? [];

/** A figure may be rounded to the decimals that it has. */
export function statesFigure(text: string): (figure: string) => boolean {
  const written = [...(text.match(FIGURE) ?? []), ...(text.match(GROUPED_BY_SPACES) ?? [])];
  const spelled = (text.toLowerCase().match(/[a-z]+/g) ?? []).flatMap((word) => {
    const [unit, ten, month] = [IN_WORDS.indexOf(word), TENS.indexOf(word), MONTHS.indexOf(word)];
    return unit >= 0 ? unit : ten >= 0 ? 30 + 10 * ten : month >= 0 ? month + 1 : [];
  });
  // Commas may part the cells of a row, and dots the parts of a date.
  const parts = written.flatMap((figure) => [
    figure,
    ...figure.split(readingsOf(figure).length > 0 ? /,(?!\d{3}\b)/ : /[,]/),
  ]);
  const dated = parts.flatMap((part) => (readingsOf(part).length > 0 ? part : part.split('.')));
  const values = [...dated.flatMap(readingsOf).map(({ value }) => value), ...spelled];
  return (figure) =>
    written.includes(figure) ||
    readingsOf(figure).some(({ value, decimals }) =>
      values.some((stated) => Math.abs(stated - value) <= 0.500001 / 10 ** decimals),
    );
}
