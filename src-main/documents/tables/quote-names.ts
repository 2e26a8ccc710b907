export const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

const QUOTED = /('(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\])/;
const PLAIN_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
/** Usual headers that SQL reserves. */
const RESERVED =
  /^(order|group|index|default|check|values|transaction|references|table|to|primary|unique|set)$/i;

/** Puts quotes around each column's name that needs them and lacks them, also where it has `_` for a space. */
export function quoteNames(sql: string, names: string[]): string {
  const spelling = (name: string): string => name.toLowerCase().replaceAll('_', ' ');
  const needing = names
    .filter((name) => RESERVED.test(name) || (!PLAIN_NAME.test(name) && /\p{L}/u.test(name)))
    .filter((name) => names.filter((other) => spelling(other) === spelling(name)).length === 1)
    .toSorted((a, b) => b.length - a.length);
  if (needing.length === 0) return sql;
  const patterns = needing.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '[ _]'));
  const bare = new RegExp(
    String.raw`(?<![\p{L}\p{N}_])(?:${patterns.join('|')})(?![\p{L}\p{N}_]|\s+by\b)`,
    'giu',
  );
  const quote = (found: string): string =>
    identifier(needing.find((name) => spelling(name) === spelling(found)) ?? found);
  return sql
    .split(QUOTED)
    .map((piece, at) => (at % 2 === 0 ? piece.replace(bare, quote) : piece))
    .join('');
}
