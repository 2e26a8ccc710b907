import { withoutCitations } from '../citations/syntax';
import { describeParts } from '../parts';
import { hasOwnModel } from '../team/agents';
import type { RunState } from './run-state';

/** A model's words may get citations, or lose a tag or a sign, on their way to the answer. So phrases are compared. */
const PHRASE_WORDS = 3;

const wordsOf = (text: string): string[] =>
  withoutCitations(text)
    .replace(/<[^<>\s]*>|\\n/g, ' ')
    .match(/[\p{L}\p{N}]+(?:[./_][\p{L}\p{N}]+)*/gu) ?? [];

const phrasesOf = (words: string[], length: number): string[] =>
  words.slice(length - 1).map((_, at) => words.slice(at, at + length).join(' '));

/** Whether `answer` has a phrase of one of these texts, or the whole of a shorter line. */
export function borrowsFrom(answer: string, texts: string[]): boolean {
  const own = wordsOf(answer);
  const has = new Set(Array.from({ length: PHRASE_WORDS }, (_, at) => phrasesOf(own, at + 1)).flat());
  return texts
    .flatMap((text) => text.split('\n').map(wordsOf))
    .some((words) => phrasesOf(words, Math.min(words.length || 1, PHRASE_WORDS)).some((one) => has.has(one)));
}

/** Whether Muster made the run's answer from results, as a small model's routines do. In doubt, it did not. */
export function isMadeByMuster({ agents, tasks, finished }: RunState): boolean {
  const answer = finished?.answer;
  const mayBeByHand = [...tasks.values()].some(({ replyHold }) => replyHold);
  const mayBeByProgram = [...agents.values()].some((agent) => hasOwnModel(agent) || agent.coordinator);
  if (!answer || mayBeByHand || mayBeByProgram) return false;
  const said = [...tasks.values()]
    .flatMap(({ steps }) => [...steps.values()])
    .flatMap(({ outcome }) => (outcome?.kind === 'reply' ? describeParts(outcome.reply.parts) : []));
  return !borrowsFrom(answer, said);
}
