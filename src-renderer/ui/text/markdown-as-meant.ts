// What models write that Markdown would read as something else.
import { changeProse } from '@domain/words/prose';

const FORMULA = new RegExp(
  [
    '`[^`\\n]*`',
    String.raw`\\\[((?:(?!\\\[)[^]){1,2000}?)\\\]`,
    String.raw`\\\(((?:(?!\\\().){1,500}?)\\\)`,
    String.raw`(?<![$\\])\$\$((?:\\\$|(?!\n\n)[^$]){1,2000})\$\$(?!\$)`,
    String.raw`(?<!\\)\${2,}`,
  ].join('|'),
  'g',
);
/** Without one, brackets are only escaped, and dollar signs are prices or a shell's. */
const SIGN_OF_MATH = /[=^\\]/;
/** A macro can make a short formula huge. */
const MACRO = /\\([gex]?def|let|futurelet|(re)?newcommand|providecommand)\b/;
/** An answer such as "47." would be a list with one empty item. */
const LONE_NUMBER = /^(\s*\d+)\.\s*$/;

function withFormulas(prose: string): string {
  return prose.replace(FORMULA, (whole: string, display?: string, inline?: string, dollars?: string) => {
    if (whole.startsWith('`')) return whole;
    const tex = inline ?? display ?? dollars ?? '';
    if (!(inline || SIGN_OF_MATH.test(tex)) || MACRO.test(tex)) return whole.replace(/(?<!\\)\$/g, '\\$');
    const oneLine = tex.replace(/\n[ >]*/g, ' ').replace(/(?<!\\)[$%]/g, '\\$&');
    return `$$ ${oneLine.trim()} $$`;
  });
}

/** Each formula ends up on one line between double dollar signs, and no other text has those. */
export function asMeant(text: string): string {
  return changeProse(text.replace(LONE_NUMBER, '$1\\.'), (prose) =>
    withFormulas(prose.replace(/(?<=\\[)\]])(?=\\[([])/g, ' ')),
  );
}
