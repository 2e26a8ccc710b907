// What a request wants of a folder, where its words leave no doubt.
import { pathsIn } from '../../tools/file-names';

const SAVES =
  /(^|[.!?,]\s+|\b(?:and|then|please|now|you)\s+)(save|write|create|make|export|put|produce|prepare|draft|turn)\b/i;
/** "How do you write a report?" orders nothing. */
const QUESTION =
  /(?<=^|[.!?]\s)\W*(how|what|why|when|where|who|which|do|does|should|must|may)\b(?:(?![.!?]\s|\b(?:please|(?:can|could|would|will) you)\b).)*\?/gi;
const A_DOCUMENT = /\b(word|docx)\b|\breport\b|\b(as|in|into|to) a (file|document)\b/i;
const OTHER_WORK =
  /\b(summar(y|i[sz]e)|translate|list (the |all |my )*(files|documents)|(what|which) (files|documents) (are|do)|what(['’]s| is) in|chart|graph|plot)\b/i;
const REFERS_BACK =
  /\b(it|its|that|this|these|those|they|them|their|he|she|his|her|both|above|so far|same)\b|^\W*(and|what about|how about)\b/i;
const ADDS_UP =
  /\b(totals?|sums?|add(s|ed)? up|altogether|combined|overall|in all|average|the mean|median)\b/i;
const COUNTS =
  /\b(how (many|much)|count|number of|most|least|(high|low|larg|small|bigg|cheap)est|best|top|per|each)\b/i;

/** The document that a request asks to have saved. */
export function documentAskedBy(message: string): string | undefined {
  const request = message.replace(QUESTION, '').trim();
  if (!SAVES.test(request)) return undefined;
  const named = pathsIn(request).filter((path) =>
    new RegExp(
      String.raw`\b(as|to|into|in|called|named|save|write|create|file|report|document)[\s,:]+["“'\x60]?${path.replaceAll('.', '\\.')}`,
      'i',
    ).test(request),
  );
  return named.at(-1) ?? (A_DOCUMENT.test(request) ? 'report.docx' : undefined);
}

export function chartKindIn(request: string): string {
  return (
    /\b(pie|line|scatter)\b/i.exec(request)?.[1]?.toLowerCase() ??
    (/\b(over time|trend)\b/i.test(request) ? 'line' : 'bar')
  );
}

export const asksWhatItHolds = (request: string): boolean =>
  /\b(what(['’]s| is) in|describe|summar(y|i[sz]e)|(what|which) columns)\b/i.test(request) &&
  !addsUp(request);
/** A search gives too little of a document for it. */
export const needsMoreThanPassages = (request: string): boolean => OTHER_WORK.test(request);
export const refersBack = (request: string): boolean => REFERS_BACK.test(request);
/** It is the last question again, of something else. */
export const asksTheSame = (request: string): boolean =>
  /^\W*(and( (in|for|at|on|from|with|by))?|(and )?(what|how) about)( [^\s?]+){1,3}\W*$/i.test(request) &&
  !/\b(it|that|this|them|both|together|difference|compared?|why|is|are|was|were|does|did|how (much|many))\b/i.test(
    request,
  );
export const addsUp = (request: string): boolean => ADDS_UP.test(request);
/** A sentence in a document may answer it as well as a table. */
export const mayCount = (request: string): boolean => COUNTS.test(request);
export const namesSubject = (request: string): boolean => /\b(about|on|of|for|from|with)\b/i.test(request);
/** In another language, nothing shows whether it refers back. */
export const standsAlone = (request: string): boolean =>
  !refersBack(request) && /\b(what|how|who|when|where|which|the)\b.*\s.*\s/i.test(request);

/** How many of the chat's last answers a document must hold. */
export function answersWanted(request: string): number {
  if (/\b(both|two)\b/i.test(request)) return 2;
  return /\b(all|everything|so far|answers)\b/i.test(request) ? Infinity : 0;
}

const ASKING = String.raw`(?:what|which|who|when|where|how|is|are|was|were|do|does|did|can|may)\b`;
const BETWEEN_QUESTIONS = new RegExp(
  String.raw`(?:\?|,)\s+(?:and|also,?) (?=${ASKING})|\?\s+(?=${ASKING})`,
  'i',
);
const WHOLE_QUESTION = new RegExp(String.raw`^${ASKING}(?: \S+){2}`, 'i');
const LEANS_ON_OTHER =
  /\b(it|its|that|this|these|those|they|them|their|both|same|he|she|his|her|there|then|each|one|other|rest|more|less|difference)\b|^\S+ \S+ (is|are|was|were|in all|in total)\W*$/i;
const MOST_QUESTIONS = 3;

/** What follows it is about whatever it finds. */
const ASKS_FOR_A_NAME = /^(which|who)\b/i;

export const hasSeveralQuestions = (request: string): boolean => BETWEEN_QUESTIONS.test(request);

/** The questions of a request that has several, each of which can be answered without the others. Else the request. */
export function questionsIn(request: string): string[] {
  const parts = request.trim().split(BETWEEN_QUESTIONS);
  const areApart = parts.every(
    (part, at) => WHOLE_QUESTION.test(part) && (at === 0 || !LEANS_ON_OTHER.test(part)),
  );
  if (
    parts.length === 1 ||
    parts.length > MOST_QUESTIONS ||
    !areApart ||
    parts.slice(0, -1).some((part) => ASKS_FOR_A_NAME.test(part))
  )
    return [request];
  return parts.map((part) => part.replace(/^./, (letter) => letter.toUpperCase()).replace(/[?.]*$/, '?'));
}
