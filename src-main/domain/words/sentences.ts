// Where sentences end. Prompts were measured with the plain rule, so only a cited answer is read by the finer one.
const AFTER_MARK = /(?<=[.!?])(?<!e\.g\.)\s+/;
const ENDS = {
  line: new RegExp(`${AFTER_MARK.source}|\n+`),
  paragraph: new RegExp(`${AFTER_MARK.source}|\n\n`),
};
const CITED_END =
  /(?<=[.!?]["”’)*]{0,3})(?<!\b(?:[A-Z]|\d{1,2}|Mrs?|Ms|Dr|No|St|vs|e\.g|i\.e)\.(?= [^A-Z]|$)|\b(?:[A-Z]|Mrs?|Ms|Dr|St)\.) +|(?<=[。！？])|\n/;

/** The end of a line ends a sentence too, or else only that of a paragraph. */
export const sentencesOf = (text: string, endedBy: keyof typeof ENDS = 'line'): string[] =>
  text.split(ENDS[endedBy]);

/** What one citation can speak of: a sentence, a line or a table's row. An abbreviation ends none. */
export const claimsIn = (text: string): string[] => text.split(CITED_END);
