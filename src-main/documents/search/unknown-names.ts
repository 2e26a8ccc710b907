// A model that is asked about Madrid readily gives the figure for Oslo. So the names that no document has are pointed out.

/** German gives every noun a capital. */
const ENGLISH = /\b(the|what|how|who|when|where|which|is|are|does|of)\b/i;
const INSIDE_A_SENTENCE = /(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2,}(?![\p{L}\p{N}])/gu;
/** A table has dates as numbers, and a format or a language says how to answer. */
const NO_NAME =
  /^(\w+day|January|February|March|April|May|June|July|August|September|October|November|December|Word|Excel|Markdown|\w+(ish|ese)|French|German|Dutch|Italian)$/;

/** `unknownWords` are those of the question that no document has, in lower case. */
export function unknownNamesIn(question: string, unknownWords: string[]): string[] {
  const names = ENGLISH.test(question) ? (question.match(INSIDE_A_SENTENCE) ?? []) : [];
  return [...new Set(names)].filter(
    (name) => !NO_NAME.test(name) && unknownWords.includes(name.toLowerCase()),
  );
}

export const lacksName = (name: string): string => `No document names ${name}.`;
