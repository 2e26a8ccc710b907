// Names and texts as a query spells them.

export const LITERAL = /'(?:[^']|'')*'/g;
export const QUOTED_NAME = String.raw`"[^"]+"|\x60[^\x60]+\x60|\[[^\][]+\]`;

export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;
export const textOfLiteral = (written: string): string => written.slice(1, -1).replaceAll("''", "'");

/** The one of `names` that is written so, with any quotes or none. */
export function columnCalled(names: string[], written: string): string | undefined {
  const bare = written.replace(/^["'`[](.*).$/, '$1').replaceAll('""', '"');
  return names.find((one) => one.toLowerCase() === bare.toLowerCase());
}
