// Sentences that tell of a deed, in English, and an answer without them.
import { changeProse } from '../../domain/words/prose';
import { sentencesOf } from '../../domain/words/sentences';
import { pathsIn } from '../tools/file-names';

export type Deed = 'ran' | 'passed' | 'saved';

const any = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');
const did = (verbs: string): string => String.raw`\b(I|we)(['’]ve)?( \w+){0,2} (${verbs})\b`;
const wasDone = (verbs: string): string =>
  String.raw`\b(it|code|script|program|function|tests?|file)( \S+)? (was|were|ha(s|ve) been)( \w+)? (${verbs})\b`;
const TESTS = String.raw`\b(tests?|assert(ion)?s?|(all|the|these) checks)\b`;
/** Not as a value is passed, and not as a rule. */
const PASS = String.raw`\bpass(ed|es|ing)?\b(?!( it| them)? (to|in|into|as(?! expected))\b)(?!(?<=es) when)`;

const RAN = any(
  did('tested|ran(?! (into|out))|executed'),
  String.raw`\b(I|we)(['’]ve| have| had)( \w+)? run\b(?! (into|out))`,
  wasDone('tested|run|executed'),
  String.raw`\bI\b.{0,100}(,|\band|\bthen) (tested|ran) (it|th\w+)\b`,
  String.raw`\b(ran|executed) (successfully|correctly|fine)\b`,
);
const PASSED = any(
  String.raw`${TESTS}.{0,60}(${PASS}|\b(succeed(ed|s)?|successful(ly)?|green|confirm(s|ed))\b)`,
  String.raw`${PASS}( \S+){0,4} ${TESTS}`,
  String.raw`\b(it|they|all) (\w+ )?passed[.!]?$`,
  did('verified|confirmed'),
  wasDone('verified'),
  String.raw`\b(tested|ran)\b.{0,200}\b(verified|confirmed|works|worked|as expected|correctly|successfully)\b`,
);
const SAVED = any(
  did('saved|created|updated|edited|wrote|written|added|changed|fixed'),
  wasDone('saved'),
  String.raw`^\W*saved\b`,
);
const QUOTED = /`[^`]*`|"[^"]*"|“[^”]*”/g;
/** Before a claim's end, these deny it, suppose it or speak of a part. */
const HEDGE_BEFORE =
  /\b(not|never|no|none|cannot|fail\w*|if|should|would|will|can|could|may|must|until|once|whether|make sure|other|remaining|most|some|(?<!all )\d+ (of|tests?))\b|n['’]t\b/i;
const HEDGE_AFTER = /\b(fail\w*|if|once|until|unless|except)\b/i;
const EARLIER = /\b(earlier|already|previous(ly)?|before|last (turn|time))\b/i;
/** These speak of success. */
const NO_FAULTS = /\b(no|without( any)?) (errors?|failures?|issues?|problems?)\b/gi;
const PHRASES: Record<Deed, RegExp> = { ran: RAN, passed: PASSED, saved: SAVED };

function tellsOf(deed: Deed, sentence: string): boolean {
  const words = sentence.replace(QUOTED, 'x').replace(NO_FAULTS, '');
  const found = PHRASES[deed].exec(words);
  if (!found || (deed === 'saved' && (pathsIn(sentence).length === 0 || EARLIER.test(words)))) return false;
  const end = found.index + found[0].length;
  return !HEDGE_BEFORE.test(words.slice(0, end)) && !HEDGE_AFTER.test(words.slice(end));
}

export interface Sifted {
  /** Those of the deeds that the text tells of. */
  told: Deed[];
  rest: string;
}

/** The rest of a sentence's line goes with it, since that tells what came of the deed. Code stays as it is. */
export function withoutClaims(text: string, deeds: Deed[]): Sifted {
  const told = new Set<Deed>();
  const upToClaim = (line: string): string => {
    const sentences = sentencesOf(line);
    for (const [at, sentence] of sentences.entries()) {
      const deed = deeds.find((one) => tellsOf(one, sentence));
      if (!deed) continue;
      told.add(deed);
      // A list's number would be left alone.
      return sentences
        .slice(0, at)
        .join(' ')
        .replace(/^\s*\d+\.$/, '');
    }
    return line;
  };
  const rest = changeProse(text, (prose) =>
    prose.replace(/.+/g, upToClaim).replace(/\n{3,}/g, '\n\n'),
  ).trim();
  return { told: [...told], rest };
}
