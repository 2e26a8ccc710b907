// Holds an answer's citations to what was found, and adds them where a model has not. It goes by words and figures,
// so it catches a place that was never found and a figure that is not there, but not a claim that is turned around.
import { termsOf } from '../../documents/search/terms';
import {
  type Citation,
  citationsIn,
  cite,
  labelOf,
  plainPlace,
  replaceCitations,
} from '../../domain/citations/syntax';
import { changeProse } from '../../domain/words/prose';
import { claimsIn } from '../../domain/words/sentences';
import { looksOf } from '../../workspace/paths';
import { figuresIn, statesFigure } from './figures';
import type { Source } from './sources';

/** The share of a sentence's words that a passage must have to be given as its source. */
const LEAST_SHARE = 0.4;
/** How many of them a further passage must have that the first lacks. */
const LEAST_OWN_WORDS = 3;
const FOUND_NOTHING =
  /\b(not|no|n['’]t|cannot|none)\b.{0,60}\b(passages?|documents?|information|mention\w*|found|find|provided|stated?|specif\w+)\b|\b(passages?|documents?)\b.{0,30}(\bnot|n['’]t)\b/i;
const DENIES = /\b(not|no|only)\b|n['’]t\b/i;

export interface Checked {
  text: string;
  /** A sentence for each citation that was marked. */
  faults: string[];
}

const textOf = ({ path, place, text }: Source): string => `${path} ${place}\n${text}`;

function isNamedBy({ path, place }: Citation, source: Source): boolean {
  if (!`/${looksOf(source.path)}`.endsWith(`/${looksOf(path).replace(/^\.\//, '')}`)) return false;
  const wanted = plainPlace(place);
  if (wanted === '' || wanted === plainPlace(source.place)) return true;
  if (!source.isStretch || /^(page|slide|sheet) /.test(wanted)) return false;
  return /^lines? \d/.test(wanted) || source.text.toLowerCase().includes(wanted);
}

/** How much of a claim a source has. Figures that the user gave need no source. */
function supportOf(claim: string, text: string, request: string) {
  const [isStated, isGiven] = [statesFigure(text), statesFigure(request)];
  const figures = figuresIn(claim).filter((figure) => !isGiven(figure));
  const lacking = figures.filter((figure) => !isStated(figure));
  const said = new Set(termsOf(text));
  const terms = [...new Set(termsOf(claim))].filter((term) => !/^\d+$/.test(term));
  const shared = terms.filter((term) => said.has(term)).length;
  return { lacking, stated: figures.length - lacking.length, shared, share: shared / (terms.length || 1) };
}

/** Marks each citation that no source supports. */
export function checkCitations(
  answer: string,
  sources: Source[],
  request: string,
  unknownNames: string[] = [],
): Checked {
  const all = citationsIn(answer);
  const faults = new Set<string>();
  const textsOf = (citation: Citation): string[] =>
    sources.filter((one) => isNamedBy(citation, one)).map(textOf);
  const text = replaceCitations(answer, (citation) => {
    const { claim } = citation;
    const own = textsOf(citation);
    const together = all.filter((other) => other.claim === claim).flatMap(textsOf);
    const { lacking } = supportOf(claim, together.join('\n'), request);
    const { shared, stated } = supportOf(claim, own.join('\n'), request);
    const stranger = DENIES.test(claim)
      ? undefined
      : unknownNames.find((name) => claim.includes(name) && !together.some((one) => one.includes(name)));
    const why =
      (own.length === 0 && 'the search gave no such passage') ||
      (lacking.length > 0 && `it does not state ${lacking.slice(0, 3).join(' or ')}`) ||
      (stranger && `it does not name ${stranger}`) ||
      (shared + stated === 0 && termsOf(claim).length > 2 && 'it has none of the sentence’s words');
    if (why) faults.add(`The citation of ${labelOf(citation)} is unsupported: ${why}.`);
    return cite({ ...citation, unsupported: Boolean(why) });
  });
  return { text, faults: [...faults] };
}

/** The sources that a sentence most likely came from: one, or more where its figures or words lie in several. */
function originsOf(sentence: string, sources: Source[], request: string): Source[] {
  const [best, ...others] = sources
    .map((source) => ({ source, ...supportOf(sentence, textOf(source), request) }))
    .sort((a, b) => b.stated - a.stated || b.shared - a.shared);
  if (!best) return [];
  const hasFigures = best.stated + best.lacking.length > 0;
  // A figure always gets a citation, so that one which no source states is marked.
  if (!hasFigures && (best.share < LEAST_SHARE || FOUND_NOTHING.test(sentence))) return [];
  if (!hasFigures && best.shared < 2 && best.share < 1) return [];
  const further = best.lacking.flatMap(
    (figure) => others.find(({ lacking }) => !lacking.includes(figure))?.source ?? [],
  );
  const origins = new Set([best.source, ...further]);
  const unmet = new Set(termsOf(sentence));
  const meet = (source: Source): void => termsOf(textOf(source)).forEach((term) => unmet.delete(term));
  origins.forEach(meet);
  for (const { source } of others) {
    if (new Set(termsOf(source.text).filter((term) => unmet.has(term))).size < LEAST_OWN_WORDS) continue;
    origins.add(source);
    meet(source);
  }
  return [...origins];
}

/** Cites a source after each sentence that came from one. Headings and code stay as they are. */
export function addCitations(answer: string, sources: Source[], request: string): string {
  const citing = (sentence: string): string =>
    [...new Set(originsOf(sentence, sources, request).map((source) => ` ${cite(source)}`))].join('');
  const cited = (line: string, at: number, all: string[]): string => {
    const isHeader = /^[\s|:-]+$/.test(all[at + 1] ?? '') && line.includes('|');
    if (isHeader || /^\s*#|:\W*$/.test(line)) return line;
    if (/^\s*\|.*\|\s*$/.test(line)) return line.replace(/ *\|\s*$/, () => `${citing(line)} |`);
    const [, lead = '', rest = ''] = /^(\s*(?:\d+[.)] +)?)(.*)$/s.exec(line) ?? [];
    const sentences = claimsIn(rest).map((sentence) => {
      const [, body = '', end = ''] = /^(.*?)([.!。]?\s*)$/s.exec(sentence) ?? [];
      return body + citing(sentence) + end;
    });
    return lead + sentences.join(' ');
  };
  return changeProse(answer, (prose) => prose.split('\n').map(cited).join('\n'));
}
