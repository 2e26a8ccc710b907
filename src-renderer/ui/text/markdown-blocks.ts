const FENCE = /^\s*(`{3,}|~{3,})(.*)/;
const LIST_ITEM = /^([-+*]|\d+[.)])(\s|$)/;

/**
 * Cuts Markdown where what follows cannot change how the text before it reads, but for a link's definition. Of a text
 * that grows, only the last block then needs parsing again.
 */
export function blocksOf(text: string): string[] {
  const blocks = [''];
  let fence = '';
  let afterGap = false;
  let inList = false;
  for (const line of text.split(/(?<=\n)/)) {
    const isItem = LIST_ITEM.test(line);
    // Digits alone may be the start of a list's next number.
    if (!fence && afterGap && /^\S/.test(line) && !(inList && (isItem || /^\d+$/.test(line)))) {
      blocks.push('');
      inList = false;
    }
    inList ||= !fence && isItem;
    const [, marks, rest = ''] = FENCE.exec(line) ?? [];
    if (marks && !fence && !(marks.startsWith('`') && rest.includes('`'))) fence = marks;
    else if (fence && marks?.startsWith(fence) && rest.trim() === '') fence = '';
    afterGap = line.trim() === '';
    blocks[blocks.length - 1] += line;
  }
  return blocks;
}
