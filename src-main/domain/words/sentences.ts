/** The end of a line ends a sentence too. */
export const sentencesOf = (text: string): string[] => text.split(/(?<=[.!?])(?<!e\.g\.)\s+|\n+/);
