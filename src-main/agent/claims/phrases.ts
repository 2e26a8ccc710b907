// Sentences that tell of a deed, in English, and an answer without them.
import { sentencesOf } from '../../domain/words/sentences';
import { pathsIn } from '../tools/file-names';

export type Deed = 'ran' | 'passed' | 'saved';

const any = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');
const did = (verbs: string): string => String.raw`\b(I|we)(['’]ve)?( \w+){0,2} (${verbs})\b`;
const wasDone = (verbs: string): string => String.raw`\b(was|were|been)( \w+)? (${verbs})\b`;
const TESTS = String.raw`\b(tests?|assert(ion)?s?|checks)\b`;

const RAN = any(
  did('tested|ran(?! (into|out))|executed'),
  String.raw`\b(I|we)(['’]ve| have| had)( \w+)? run\b(?! (into|out))`,
  wasDone('tested|run|executed'),
  String.raw`\b(ran|executed) (successfully|correctly|fine)\b`,
);
const PASSED = any(
  String.raw`${TESTS}.{0,60}\b(pass(ed|es|ing)?|succeed(ed|s)?|successful(ly)?|green)\b`,
  String.raw`\bpass(ed|es|ing)\b.{0,60}${TESTS}`,
  String.raw`\b(it|they|all) (\w+ )?passed\b`,
  did('verified|confirmed'),
  wasDone('verified'),
  String.raw`\b(tested|ran)\b.{0,200}\b(verified|confirmed|works|worked|expected|correct(ly)?|successfully)\b`,
);
const SAVED = any(
  did('saved|created|updated|edited|wrote|written'),
  wasDone('saved|written to'),
  String.raw`^\W*saved\b`,
);
/** It denies, supposes or advises, or speaks of a part. */
const IS_NO_CLAIM =
  /\b(not|never|no|none|cannot|fail\w*|if|should|would|will|can|could|may|must|until|once|whether|make sure|other|remaining|most|some|\d+ of)\b|n['’]t\b/i;
/** These speak of success. */
const NO_FAULTS = /\b(no|without( any)?) (errors?|failures?|issues?|problems?)\b/gi;

const TELLS_OF: Record<Deed, (sentence: string) => boolean> = {
  ran: (sentence) => RAN.test(sentence),
  passed: (sentence) => PASSED.test(sentence),
  saved: (sentence) => SAVED.test(sentence) && pathsIn(sentence).length > 0,
};

export interface Sifted {
  /** Those of the deeds that the text tells of. */
  told: Deed[];
  rest: string;
}

/** The rest of a sentence's line goes with it, since that tells what came of the deed. Fenced blocks stay as they are. */
export function withoutClaims(text: string, deeds: Deed[]): Sifted {
  const told = new Set<Deed>();
  const upToClaim = (line: string): string => {
    const sentences = sentencesOf(line);
    for (const [at, sentence] of sentences.entries()) {
      if (IS_NO_CLAIM.test(sentence.replace(NO_FAULTS, ''))) continue;
      const deed = deeds.find((one) => TELLS_OF[one](sentence));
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
  const rest = text
    .split(/(```[^]*?(?:```|$))/)
    .map((part, at) => (at % 2 === 0 ? part.replace(/.+/g, upToClaim).replace(/\n{3,}/g, '\n\n') : part))
    .join('')
    .trim();
  return { told: [...told], rest };
}
