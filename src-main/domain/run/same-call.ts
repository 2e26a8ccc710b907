// Tells a request that is only reworded from one that asks for something else. It errs towards "something else":
// one word of substance that the earlier request lacked, or one other number, is enough.
import type { ToolInput } from '../../protocol/events/step';
import { asText } from '../messages';
import { nameKey } from '../names';
import { isRecord } from '../record';

/** Words that rewording adds and drops. In another language, only case, order and punctuation are seen through. */
const FILLERS = new Set(
  `a about actually again all an and another any are as at be can carefully check confirm could detail details do does
   double exact exactly fetch find for from get give go have help i if in info information is it its just kindly know
   let like look me more my need now of on once one out please provide really recheck research retry s search see
   should so some still sure tell thank thanks that the then this time to try up us verify want was we what whats will
   with would you your`.split(/\s+/),
);
/** "Attempt 3", "2nd try" and a closing "(4)" count the tries, and name no other subject. */
const TRY_COUNTER =
  /\b(?:attempt|try|retry)\W{0,3}\d{1,4}\b|\b\d{1,4}(?:st|nd|rd|th) (?:attempt|try|time)\b|\s\(#?\d{1,4}\)\W{0,3}$/g;
const WORD = /[\p{L}\p{M}\p{N}_]+|[+*/<>=%^]/gu;

export interface Gist {
  words: Set<string>;
  /** The words that have a digit, in their order. */
  numbers: string;
}

export function gistOf(text: string): Gist {
  const words = text.toLowerCase().replace(TRY_COUNTER, ' ').match(WORD) ?? [];
  return {
    words: new Set(words.filter((word) => !FILLERS.has(word)).map((word) => word.replace(/(?<=...)s$/, ''))),
    numbers: words.filter((word) => /\p{N}/u.test(word)).join(' '),
  };
}

function rewords(later: Gist, earlier: Gist): boolean {
  return (
    later.numbers === earlier.numbers &&
    later.words.size * 2 >= earlier.words.size &&
    [...later.words].every((word) => earlier.words.has(word))
  );
}

/** What a call asks, apart from its result. */
export interface Ask {
  tool: string;
  /** The tool, with the teammate if it asks one. */
  target: string;
  /** Equal for calls that are the same. */
  signature: string;
  /** Of a request to a teammate, or of a search in words. */
  gist?: Gist;
}

export function askOf({ name, arguments: given }: Pick<ToolInput, 'name' | 'arguments'>): Ask {
  const all: Record<string, unknown> = isRecord(given) ? given : { '': given };
  const { timeout: _, target_agent_id, ...rest } = all;
  const target = target_agent_id === undefined ? name : `${name} ${nameKey(asText(target_agent_id))}`;
  const fields = Object.entries(rest).map(([key, value]) => `${key}=${asText(value).trim()}`);
  const inWords = target_agent_id !== undefined || ('query' in rest && asText(rest.query).includes(' '));
  return {
    tool: name,
    target,
    signature: [target, ...fields.toSorted()].join('\n'),
    gist: inWords ? gistOf(Object.values(rest).map(asText).join(' ')) : undefined,
  };
}

export function isLike(later: Ask, earlier: Ask): boolean {
  if (later.target !== earlier.target) return false;
  return (
    later.signature === earlier.signature ||
    (!!later.gist && !!earlier.gist && rewords(later.gist, earlier.gist))
  );
}

/** How a call repeats those that a task has made since the last of them that `isNews`. */
export function repeatsOf<Made extends Ask>(
  ask: Ask,
  calls: Made[],
  isNews: (call: Made) => boolean,
): { since: Made[]; same: Made[]; similar: Made[] } {
  const since = calls.slice(Math.max(0, calls.findLastIndex(isNews)));
  return {
    since,
    same: since.filter(({ signature }) => signature === ask.signature),
    similar: since.filter((call) => isLike(ask, call) || isLike(call, ask)),
  };
}
