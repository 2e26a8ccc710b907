// For Llama 3's vocabulary and its kin, llama.cpp takes out each space before . , ? ! and some quotes, and has no option
// against that. It would turn `git add .` into `git add.`, so the spaces are read from the tokens again.

/** How a byte-level vocabulary writes a space. */
const SPACE = 'Ġ';

/** `spelled` is the vocabulary's entries for the tokens of `text`. Where the two do not agree, `text` stands. */
export function withOwnSpaces(text: string, spelled: string): string {
  if (!spelled.includes(SPACE)) return text;
  // Printable ASCII characters are spelled as themselves, so they pair the two texts up.
  const marks = [...spelled.matchAll(/(Ġ*)([!-~])/g)];
  const found = [...text.matchAll(/[!-~]/g)];
  if (marks.length !== found.length || marks.some(([, , mark], at) => mark !== found[at]?.[0])) return text;
  let at = 0;
  return text.replace(/( *)([!-~])/g, (whole, _spaces, mark: string) => {
    const { length } = marks[at++]?.[1] ?? '';
    return length >= whole.length ? ' '.repeat(length) + mark : whole;
  });
}
