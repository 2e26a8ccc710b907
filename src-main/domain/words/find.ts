const CHARS_BEFORE = 40;
const CHARS_AFTER = 160;

const flat = (part: string): string => part.replace(/\s+/g, ' ');

/** Finds the text in any letter case and with any white space. It gives the match, with what stands before and after it. */
export function finderOf(text: string): (words: string) => [string, string, string] | undefined {
  const escaped = text.trim().replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const pattern = new RegExp(escaped.replace(/\s+/g, '\\s+'), 'i');
  return (words) => {
    const match = pattern.exec(words);
    if (!match) return undefined;
    const [start, end] = [match.index, match.index + match[0].length];
    const before = `${start > CHARS_BEFORE ? '…' : ''}${words.slice(Math.max(0, start - CHARS_BEFORE), start)}`;
    return [flat(before).trimStart(), flat(match[0]), flat(words.slice(end, end + CHARS_AFTER))];
  };
}
