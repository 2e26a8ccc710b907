const FENCED = String.raw`^[ \t>]*(\x60{3,}|~{3,})[^]*?(?:^[ \t>]*\1|(?![^]))`;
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
