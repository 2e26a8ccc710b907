// What a request or an instruction orders, as far as its English words show it.
import { firstOf } from '../domain/first-of';
import { sentencesOf } from '../domain/words/sentences';

const NEGATION = /\b(not|never|only|unless|if|avoid)\b|n['’]t\b/i;
const CODE =
  /\b(in|an?|small|short) (python|javascript|typescript|java|rust|sql|bash)\b|\b(write|give|show|save)\b[^.?!]{0,40}\b(code|script|function|program)\b/i;

/** What stands in quotes or after a colon is material, such as a text to translate. */
const MATERIAL = /"[^"]*"|“[^“”]*”|:\s[^]*/g;
const QUOTED_PATH = /["“'`]([\w./-]{1,200}\.\w{1,4})["”'`]/g;
/** From these words on, a sentence orders nothing. What follows "how" ends at the next main clause. */
const NO_ORDER =
  /(\b(not|cannot|never|no need|unless|if|avoid|rather than|instead of|why|did|(I|we)(['’]ll| will| can| shall))\b|n['’]t\b).*|\bhow\b.*?(?=, (and|then)\b|$)/gi;
const CONDITION = /\b(only (if|when)|unless|if (needed|necessary|you))\b/i;
/** Where an imperative can stand. */
const CLAUSE = String.raw`(?:^\W{0,9}|[,;] |\b(?:and|then|please|now|first|also|(?:can|could|would|will) you|you to) )`;

const IT = '(?:it|them|that|this)';
const AS_PATH = String.raw`(?:as|in|to) \S+\.\w{1,4}\b`;
const WORK = String.raw`(?:script|program|function|file|note|list|table|copy|summary|report|draft|letter|poem)\b`;
/** Anything but the work itself is more likely money, or what the wanted code is to save. */
const SAVES = [
  String.raw`${CLAUSE}(save ${IT}(?: (?:as|in|to) a(?: \w+)? file)?)(?=[.,!?]|$| and\b)`,
  String.raw`${CLAUSE}(save (?:${IT}|the(?: \w+){1,3}) ${AS_PATH})`,
  String.raw`^(?:please,? )?(save an? (?:(?:\w+ ){0,3}${WORK}|(?:\w+ ){1,7}${AS_PATH}).*)`,
].map((form) => new RegExp(form, 'i'));
const COMPLAINT = String.raw`you (?:didn['’]t|did not|forgot to) save [\w ]{1,30}[.!] `;
const SAVE_EXISTING = new RegExp(
  String.raw`^(?:${COMPLAINT})?(?:please,? )?save (?:${IT}|the \w+) ${AS_PATH}["”'\x60]?(?:,? please)?[.!]?$`,
  'i',
);
const RUN = new RegExp(
  String.raw`${CLAUSE}(?:(?:test|run|try) it(?=[.,!?]|$| (?:and|with|on|out)\b)|check that it works)`,
  'i',
);
const RECORDS = String.raw`(?: \w+){0,2} (?:polic(?:y|ies)|rules?|guidelines|procedures?|handbook|docs|documents?|records|limits?)\b`;
const LOOK_UP = new RegExp(
  String.raw`${CLAUSE}(?:look up\b|find out\b|(?:check|find|read) (?:what )?(?:the|our)${RECORDS})|^(?:please,? )?(?:search for|research (?:the|what|how|who|whether))\b`,
  'i',
);
const OWN_AFFAIRS = new RegExp(String.raw`\b(?:our|the company['’]s)${RECORDS}`, 'i');
const HOW_TO = /^\W*how (?:do|can|would|should) (?:I|you|one|we)\b[^?\n]*\?\s*$/i;
const THE = '(?:the|our|your) ';
const BEFORE_A_NAME = [
  `(?:ask|let|tell|have|get) ${THE}`,
  '(?:ask|let|tell) ',
  // "Have billing problems" orders nobody, so a name after these needs a capital.
  '(?<bare>have|get) ',
  String.raw`(?:I|we)(?:['’]d like| would like| want| need) ${THE}(?=\S+(?: \S+)? to )`,
];
const ORDERING = new RegExp(`${CLAUSE}(?:${BEFORE_A_NAME.join('|')})`, 'gi');
/** An order can go on to further agents: "Have the coder write it, and the writer explain it." */
const FURTHER = /(?:,|\band|\bthen) (?:the|our|your) /gi;
/** Before these, the name is part of a word, or an ordinary noun. */
const NO_NAME = /^([\p{L}\d'’-]| (of|who|whose|that|behind)\b)/u;

interface Named {
  id: string;
  name: string;
}

/** The sentences that hold whatever happens. */
export const unconditional = (text: string): string[] =>
  sentencesOf(text).filter((sentence) => !NEGATION.test(sentence));

const ordersIn = (request: string): string[] =>
  sentencesOf(request.replace(QUOTED_PATH, '$1').replace(MATERIAL, ''))
    .filter((sentence) => !CONDITION.test(sentence))
    .map((sentence) => sentence.replace(NO_ORDER, ''));

export const asksForCode = (request: string): boolean => CODE.test(request);

/** Its words that say to save the work. */
export const savingOrderIn = (request: string): string | undefined =>
  firstOf(ordersIn(request), (sentence) => firstOf(SAVES, (form) => form.exec(sentence)?.[1]));

export const ordersSaving = (request: string): boolean => savingOrderIn(request) !== undefined;
/** Whether it orders nothing but to save what is there already. */
export const ordersOnlySaving = (request: string): boolean => SAVE_EXISTING.test(request.trim());
export const ordersRunning = (request: string): boolean => ordersIn(request).some((one) => RUN.test(one));
export const ordersLookingUp = (request: string): boolean =>
  ordersIn(request).some((one) => LOOK_UP.test(one));
/** Its subject is one that only the user's own documents can tell of. */
export const isOfOwnAffairs = (request: string): boolean =>
  ordersIn(request).some((one) => OWN_AFFAIRS.test(one));
/** It asks to be told, and for nothing to be done. */
export const asksHowTo = (request: string): boolean => HOW_TO.test(request);

function namedAfter<Agent extends Named>(match: RegExpExecArray, agents: Agent[]): Agent[] {
  const from = match.index + match[0].length;
  const rest = match.input.slice(from, from + 200);
  if (match.groups?.bare && !/^\p{Lu}/u.test(rest)) return [];
  const begins = (name: string): boolean =>
    rest.toLowerCase().startsWith(name.toLowerCase()) && !NO_NAME.test(rest.slice(name.length));
  return agents.filter(({ id, name }) => begins(id) || begins(name));
}

/** Those of the agents that it says to put to work, in order. */
export function orderedAgents<Agent extends Named>(request: string, agents: Agent[]): Agent[] {
  const ordered = ordersIn(request).flatMap((sentence) => {
    const orders = [...sentence.matchAll(ORDERING)].filter((match) => namedAfter(match, agents).length > 0);
    const further = [...sentence.matchAll(FURTHER)].filter(
      ({ index }) => index > (orders[0]?.index ?? Infinity),
    );
    return [...orders, ...further]
      .sort((a, b) => a.index - b.index)
      .flatMap((match) => namedAfter(match, agents));
  });
  return [...new Set(ordered)];
}

/** Whether its first words say to put this agent to work. */
export function beginsByOrdering(request: string, agent: Named): boolean {
  const [first] = request.matchAll(ORDERING);
  return first?.index === 0 && namedAfter(first, [agent]).length > 0;
}
