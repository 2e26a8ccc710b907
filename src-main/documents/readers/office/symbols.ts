// In these fonts a character is drawn as another. Read as it is stored, "5 μg" in Symbol would be "5 mg".

const LATIN = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const GREEK = 'αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ';
const paired = (stored: string, drawn: string): Map<string, string> =>
  new Map([...stored].map((character, at) => [character, drawn.charAt(at)]));

const PLAIN = ' 0123456789!#%&()+,./:;<=>?[]_{|}';
const FONTS = new Map([
  ['Symbol', paired(`${LATIN}${PLAIN}-£³±´¸¹»°¥®¬·Öå`, `${GREEK}${PLAIN}−≤≥±×÷≠≈°∞→←•√∑`)],
  ['Wingdings', paired(' ¨oþýxüû§àèJL', ' ☐☐☑☒☒✓✗▪→→☺☹')],
]);

/** The text as `font` draws it. `unknown` stands for a character of which that is not known. */
export function asDrawn(text: string, font: string | undefined, unknown: () => string): string {
  const drawn = FONTS.get(font ?? '');
  if (!drawn) return text;
  // Programs store them as they are, or moved to U+F000.
  return text.replace(
    /[ -\xFF\uF020-\uF0FF]/g,
    (one) => drawn.get(String.fromCharCode(one.charCodeAt(0) & 0xff)) ?? unknown(),
  );
}
