// When a task's oldest entries give way to a digest, and how many. All limits are shares of the prompt's room.
import { type Fit, messageTokens, sum, textTokens } from './budget';
import { SHARES } from './digest';
import { type PromptView, fixedTokens, longTextsOf, resultsOf } from './prompt';
import type { Transcript } from './transcript';

const DUE_AT = 0.85;
/** The latest entries stay whole as far as they fit in this. */
const KEPT = 0.25;
/** The last one stays whatever its results take, since those can be cut, unless its own words take more than this. */
const LAST_KEPT = 0.4;
/** A compaction that frees less would soon be followed by another, and is made only if nothing else helps. */
const LEAST_FREED = 0.1;
/** Of the chat's turns, this much counts as part of the task. */
const HISTORY = 0.2;

export interface Load {
  room: number;
  /** The tokens of the instructions, the tools and the task. */
  base: number;
  /** The tokens of the chat's turns. */
  history: number;
}

export interface Compaction {
  /** How many entries from the task's start the digest is to stand for. */
  entries: number;
  /** Whether the prompt as it is leaves the model room to write notes first. */
  canSummarise: boolean;
}

export function dueCompaction(
  transcript: Transcript,
  view: PromptView,
  { room, base, history }: Load,
  fit?: Fit,
): Compaction | undefined {
  const { recent, digest } = transcript;
  const [material = 0, ...results] = textTokens(longTextsOf(transcript), fit);
  const fixed = recent.map((entry) => fixedTokens(entry, view));
  const sizes = recent.map((entry, at) => (fixed[at] ?? 0) + sum(results.splice(0, resultsOf(entry).length)));
  const digested = digest ? messageTokens(digest.text) : 0;
  if (base + Math.min(history, room * HISTORY) + material + digested + sum(sizes) <= room * DUE_AT)
    return undefined;

  let left = room * KEPT;
  const fitting = sizes.toReversed().filter((size) => (left -= size) >= 0).length;
  const kept = Math.max(fitting, (fixed.at(-1) ?? 0) <= room * LAST_KEPT ? 1 : 0);
  const folded = Math.max(0, recent.length - kept);
  const growth = Math.max(0, room * (SHARES.summary + SHARES.steps) - digested);
  const canSummarise = base + digested + sum(fixed) <= room;
  const worthwhile = sum(sizes.slice(0, folded)) - growth >= room * LEAST_FREED;
  if (folded === 0 || (!worthwhile && canSummarise)) return undefined;
  return { entries: (digest?.entries ?? 0) + folded, canSummarise };
}
