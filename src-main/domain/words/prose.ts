/** A fenced block of code, which may lack its end. It needs the flag `m`. */
export const FENCED = String.raw`^[ \t>]*(?<fence>\x60{3,}|~{3,})[^]*?(?:^[ \t>]*\k<fence>|(?![^]))`;
/** Under a list's item, the same indent only goes on with the item. */
const INDENTED = String.raw`(?:(?<![^])|^(?=\n(?: {4}|\t))(?<=^(?![-+*] |\d+[.)] )\S.*\n))\n?(?:(?: {4}|\t).*\n*)+`;
const CODE_BLOCK = new RegExp(`${FENCED}|${INDENTED}`, 'gm');

/** Changes each stretch of Markdown between its blocks of code. */
export function changeProse(text: string, change: (prose: string) => string): string {
  let [changed, from] = ['', 0];
  for (const { index, 0: code } of text.matchAll(CODE_BLOCK)) {
    changed += change(text.slice(from, index)) + code;
    from = index + code.length;
  }
  return changed + change(text.slice(from));
}

/** The text as a block of code, whose fence is longer than any in it. */
export function fenced(text: string, language = ''): string {
  const fence = '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3),
  );
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
