// What models write that Markdown would read as something else.
const CODE = /(^ *```[^]*?(?:^ *```|(?![^]))|`[^`\n]*`)/m;
/** Without a sign of mathematics, such brackets are only escaped. */
const DISPLAY_MATH = /\\\[(?=[^\]]{0,2000}[=^\\][^\]])([^]{1,2000}?)\\\]/g;
const INLINE_MATH = /\\\((.{1,500}?)\\\)/g;
/** An answer such as "47." would be a list with one empty item. */
const LONE_NUMBER = /^(\s*\d+)\.\s*$/;

const asMath = (_: string, tex: string): string => `$$ ${tex.trim().replace(/\s+/g, ' ')} $$`;

/** Formulas in LaTeX's brackets get double dollar signs. A single one is left for prices. */
export function asMeant(text: string): string {
  return text
    .replace(LONE_NUMBER, '$1\\.')
    .split(CODE)
    .map((part, at) =>
      at % 2 === 0 ? part.replace(DISPLAY_MATH, asMath).replace(INLINE_MATH, asMath) : part,
    )
    .join('');
}
