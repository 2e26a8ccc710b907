// Finds the assertions in what a model wrote. It writes the function itself beside them, or talks, and that is left out.

export interface Assertion {
  /** An expression, which must equal `expected`, or else be true. */
  actual: string;
  expected?: string;
}

const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|===?|\b(?:and|or|not|if)\b|&&|\|\||\/\/ |[^]/g;
const START = /^[ \t]*assert\b(?!\.)[ \t]*/gm;

/** The expression at the start of `text`: up to the end of its line, a comment or a message, outside any brackets. */
function read(text: string, comment: string): [Assertion, number] {
  let [depth, end] = [0, text.length];
  const joints: RegExpExecArray[] = [];
  for (const token of text.matchAll(TOKEN)) {
    const [sign] = token;
    if ('([{'.includes(sign)) depth += 1;
    else if (')]}'.includes(sign)) depth -= 1;
    else if (depth > 0) continue;
    else if (['\n', ',', ';', comment].includes(sign)) {
      end = token.index;
      break;
    } else if (/^(===?|and|or|not|if|&&|\|\|)$/.test(sign)) joints.push(token);
  }
  const [joint, other] = joints;
  if (!joint?.[0].startsWith('=') || other || text[joint.index - 1] === '!')
    return [{ actual: text.slice(0, end).trim() }, end];
  const expected = text.slice(joint.index + joint[0].length, end).trim();
  return [{ actual: text.slice(0, joint.index).trim(), expected }, end];
}

/** Each once, in order. `comment` is how the language begins one. */
export function assertionsIn(text: string, comment: '#' | '// '): Assertion[] {
  const found = new Map<string, Assertion>();
  let readTo = 0;
  for (const { 0: word, index } of text.matchAll(START)) {
    if (index < readTo) continue;
    const [assertion, length] = read(text.slice(index + word.length), comment);
    readTo = index + word.length + length;
    if (assertion.actual) found.set(JSON.stringify(assertion), assertion);
  }
  return [...found.values()];
}

const LITERAL = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|(?<![\w.])(\d+(?:\.\d+)?)/g;

/**
 * The assertions whose every text and number is in the request, or all if there is no such one. A small model adds
 * examples of its own, and one that is wrong would hold the coder to something that nobody asked for.
 */
export function fromRequest(assertions: Assertion[], request: string): Assertion[] {
  const numbers = new Set(request.match(/\d+(?:\.\d+)?/g));
  const bare = (text: string): string => text.replace(/\s/g, '').replaceAll("'", '"');
  const quoted = assertions.filter(({ actual, expected = '' }) =>
    [actual, expected].every((part) => bare(request).includes(bare(part))),
  );
  const paraphrased = assertions.filter(({ actual, expected = '' }) => {
    const literals = [...`${actual} ${expected}`.matchAll(LITERAL)];
    const isThere = ([, double, single, number]: RegExpExecArray): boolean =>
      number
        ? numbers.has(number)
        : (double || single || '') !== '' && request.includes(double || single || '');
    return literals.length > 0 && literals.every(isThere);
  });
  return [quoted, paraphrased].find((some) => some.length > 0) ?? assertions;
}
