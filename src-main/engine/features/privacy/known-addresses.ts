// An address that somebody other than a model wrote carries none of the run's text, so it may be fetched unasked.
import { splitMessage } from '../../../domain/files/attached';
import { asText, textOf } from '../../../domain/messages';
import type { RunState } from '../../../domain/run/run-state';
import { stepsOfTasks } from '../../../domain/run/task';
import type { Step } from '../../../protocol/events/step';
import { USER } from '../../../protocol/hiacp';

const MOST_SIGNS = 4;
const SCHEME = /^https?:\/\//i;
const PART_OF_A_NAME = /[\w.@%-]/;
/** A sentence's punctuation may follow an address, but no more of an address. */
const GOES_ON = /^([a-z\d%~=&+-]|[_./?:][a-z\d%])/i;

function decoded(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** People leave out the scheme and the last slash, and a fragment is never sent. */
function bare(address: string): string {
  return address.trim().replace(/#[^]*/, '').replace(SCHEME, '').replace(/\/$/, '');
}

function standsIn(text: string, address: string): boolean {
  for (let at = text.indexOf(address); at >= 0 && address !== ''; at = text.indexOf(address, at + 1)) {
    const end = at + address.length;
    if (!PART_OF_A_NAME.test(text[at - 1] ?? '') && !GOES_ON.test(text.slice(end, end + 2))) return true;
  }
  return false;
}

/** As a browser shows it, if that stands for this one spelling alone. A choice among spellings could carry text. */
function readable(address: string): string[] {
  const plain = decoded(address);
  return URL.canParse(plain) && new URL(plain).href === address ? [plain] : [];
}

/** Whether a text has the whole of an address, in one of its spellings. */
export function mentions(text: string, spellings: string[]): boolean {
  return [...spellings, ...spellings.flatMap(readable)].some((spelling) => standsIn(text, bare(spelling)));
}

/** A task that another team's model wrote is not the user's word. */
function usersWords({ start, tasks, inboxes }: RunState): string[] {
  const messages = [
    ...[...tasks.values()].flatMap(({ request, reply, parent }) => [
      ...(parent || start.visit?.from_run ? [] : [request]),
      ...(reply ? [reply] : []),
    ]),
    ...[...inboxes.values()].flat(),
  ];
  return [
    ...messages
      .filter(({ sender_id }) => sender_id === USER)
      .map((message) => splitMessage(textOf(message)).words),
    ...start.team.agents.map(({ instructions = '' }) => instructions),
  ];
}

/** A server may only be repeating what it was sent. */
function shows({ origin, input, outcome }: Step, spellings: string[]): boolean {
  if (typeof origin !== 'object' || input?.kind !== 'tool') return false;
  if (origin.kind !== 'page' && origin.kind !== 'search') return false;
  if (outcome?.kind !== 'result') return false;
  // This very address has been fetched before.
  if (origin.address !== undefined && spellings.includes(origin.address)) return true;
  const sent = decoded(asText(input.arguments)).toLowerCase();
  if (spellings.some((one) => sent.includes(decoded(bare(one)).toLowerCase()))) return false;
  const { result } = outcome;
  return mentions(typeof result === 'string' ? result : asText(result).replace(/\\[nt]/g, ' '), spellings);
}

/** Whether the user gave the address in this run, or a page or a search result did. */
export function isKnownIn(state: RunState, spellings: string[]): boolean {
  return (
    usersWords(state).some((text) => mentions(text, spellings)) ||
    stepsOfTasks(state.tasks.values()).some((step) => shows(step, spellings))
  );
}

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** Whether these search words are all the user's own in this run. */
export function isInUsersWords(state: RunState, query: string): boolean {
  const own = new Set(usersWords(state).flatMap(wordsIn));
  const words = wordsIn(query);
  // A long run of signs, or of repeats, could spell anything.
  const hasFewSigns = query.length - words.join(' ').length <= MOST_SIGNS;
  return hasFewSigns && new Set(words).size === words.length && words.every((word) => own.has(word));
}
