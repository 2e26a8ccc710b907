// What a request or an instruction orders, as far as its English words show it.
import { sentencesOf } from '../domain/words/sentences';

const NEGATION = /\b(not|never|only|unless|if|avoid)\b|n['’]t\b/i;
const CODE =
  /\b(in|an?|small|short) (python|javascript|typescript|java|rust|sql|bash)\b|\b(write|give|show|save)\b[^.?!]{0,40}\b(code|script|function|program)\b/i;
/** Within a sentence, anything but the work itself is more likely what the wanted code is to save. */
const SAVE =
  /^\W*(please,? )?save (an?|the|it|this|that) |(,|\b(and|then)) save (it|them|that|this)( (as|in|to) a( \w+)? file)?([.,!]|$| and\b)/i;
const HOW_TO = /^\W*(how|what|why|when|where|who|which|did|does|do (i|you|we))\b/i;
const ORDERING = /\b(?:have|ask|let|tell|get) (?:the |our |your )?/gi;
/** An order can go on to further agents: "Have the coder write it, and the writer explain it." */
const ORDERING_MORE =
  /\b(?:have|ask|let|tell|get) (?:the |our |your )?|(?:,|\band|\bthen) (?:the|our|your) /gi;
/** After these, the name is an ordinary noun. */
const NOT_ORDERED = /^(of|who|whose|that|behind)\b/;

/** The sentences that hold whatever happens. */
export const unconditional = (text: string): string[] =>
  sentencesOf(text).filter((sentence) => !NEGATION.test(sentence));

const ordersIn = (text: string): string[] => unconditional(text).filter((one) => !HOW_TO.test(one));

export const asksForCode = (request: string): boolean => CODE.test(request);

/** Whether it says to save the work, under whatever name. */
export const ordersSaving = (request: string): boolean => ordersIn(request).some((one) => SAVE.test(one));

/** Those of the agents that it says to put to work. */
export function orderedAgents<Agent extends { id: string; name: string }>(
  request: string,
  agents: Agent[],
): Agent[] {
  const namedAfter = (pattern: RegExp, sentence: string): Agent[] =>
    [...sentence.matchAll(pattern)].flatMap(({ index, 0: words }) => {
      const rest = sentence.slice(index + words.length, index + words.length + 200).toLowerCase();
      const begins = (name: string): boolean =>
        rest.startsWith(`${name.toLowerCase()} `) && !NOT_ORDERED.test(rest.slice(name.length + 1));
      return agents.filter(({ id, name }) => begins(id) || begins(name));
    });
  const ordering = ordersIn(request).filter((sentence) => namedAfter(ORDERING, sentence).length > 0);
  return [...new Set(ordering.flatMap((sentence) => namedAfter(ORDERING_MORE, sentence)))];
}
