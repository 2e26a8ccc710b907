/** The cells of a row of a Markdown table, with their padding. The bars at its ends may be missing. */
export const cellsOfRow = (line: string): string[] =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replaceAll('\\|', '|'));
