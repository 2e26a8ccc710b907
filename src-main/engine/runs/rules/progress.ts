// What each of a task's tool calls brought that the task did not have. The loop guards decide from this.
import { asText } from '../../../domain/messages';
import { isRecord } from '../../../domain/record';
import { type Ask, askOf, isLike } from '../../../domain/run/same-call';
import { outerStepOf } from '../../../domain/run/step-ids';
import { type Task, withAllAsked } from '../../../domain/run/task';
import type { Step, StepOutcome, ToolInput } from '../../../protocol/events/step';

/** How far back a task is looked at, which bounds both the longest loop that is seen and the cost of a call. */
const ROUNDS_KEPT = 60;
/** Timings differ each time that a command runs, and say nothing new. */
const TIMINGS = /\b\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|secs?|seconds)\b|\b\d\d:\d\d:\d\d(?:\.\d{1,9})?/g;

interface Facts extends Ask {
  seq: number;
  skill: boolean;
  answer: string;
  failed: boolean;
  /** The code of the guard that refused it. */
  blocked?: string;
  wroteFiles: boolean;
  /** The signatures of the side effects that succeeded: its own, or those of the teammates that it asked. */
  changes: string[];
}

export interface ToolUse extends Facts {
  /** How many compactions came before it. */
  compactions: number;
  /** Nothing like it had been asked. */
  isNew: boolean;
  /** It made a change that had not been made. */
  changed: boolean;
  /** The model had not had its answer since the last change or compaction. */
  informed: boolean;
  /** The same skill call as before gave a result that it had never given. */
  polled: boolean;
}

function answerOf(outcome: StepOutcome): { answer: string; failed: boolean } {
  if (outcome.kind !== 'result')
    return { answer: outcome.kind === 'error' ? outcome.problem.message : '', failed: true };
  const { result } = outcome;
  const fields = isRecord(result) ? result : {};
  return {
    answer: asText('request_id' in fields ? fields.response : result).replace(TIMINGS, ''),
    failed: fields.success === false || ('exit_code' in fields && fields.exit_code !== 0),
  };
}

function changeBy({ input, outcome, effect }: Step): string[] {
  if (input?.kind !== 'tool' || input.by_engine || outcome?.kind !== 'result') return [];
  return outcome.files?.length || (effect === 'write' && !answerOf(outcome).failed)
    ? [askOf(input).signature]
    : [];
}

function changesIn(task: Task): string[] {
  return withAllAsked(task).flatMap(({ steps }) => [...steps.values()].flatMap(changeBy));
}

/** A finished step never changes, and is looked at again before each of the next calls. */
const known = new WeakMap<Step, Facts>();

function factsOf(task: Task, step: Step, input: ToolInput, outcome: StepOutcome): Facts {
  const code = outcome.kind === 'error' ? outcome.problem.code : '';
  const facts = known.get(step) ?? {
    ...askOf(input),
    ...answerOf(outcome),
    seq: step.seq,
    skill: input.skill === true,
    blocked: code === 'repetition' || code === 'no_progress' ? code : undefined,
    wroteFiles: outcome.kind === 'result' && (outcome.files?.length ?? 0) > 0,
    changes: [
      ...changeBy(step),
      ...task.children.filter(({ parentStepId }) => parentStepId === step.id).flatMap(changesIn),
    ],
  };
  known.set(step, facts);
  return facts;
}

export interface Progress {
  /** The latest finished calls that the model chose, grouped by the reply that made them. */
  rounds: ToolUse[][];
  compactions: number;
}

export function progressOf(task: Task): Progress {
  const made: [Step, ToolInput, StepOutcome, compactions: number][][] = [[]];
  let compactions = 0;
  for (const step of task.steps.values()) {
    const { id, input, outcome } = step;
    if (input?.kind === 'model' && !outerStepOf(id)) made.push([]);
    if (input?.kind !== 'tool' || !outcome) continue;
    if (!input.by_engine) made.at(-1)?.push([step, input, outcome, compactions]);
    else if (!input.skill) compactions += 1;
  }

  const earlier: ToolUse[] = [];
  const changes = new Set<string>();
  const inContext = new Set<string>();
  const judge = ([step, input, outcome, compacted]: (typeof made)[number][number]): ToolUse => {
    const facts = factsOf(task, step, input, outcome);
    const same = earlier.filter(({ signature, blocked }) => !blocked && signature === facts.signature);
    const changed = facts.changes.some((change) => !changes.has(change));
    // After either, it is fair to look at the same things again.
    if (changed || compacted !== earlier.at(-1)?.compactions) inContext.clear();
    const ran = !facts.blocked;
    const call = {
      ...facts,
      compactions: compacted,
      changed,
      isNew: ran && !earlier.some((other) => !other.blocked && isLike(facts, other)),
      informed: ran && !inContext.has(facts.answer),
      polled: ran && facts.skill && same.length > 0 && same.every(({ answer }) => answer !== facts.answer),
    };
    earlier.push(call);
    inContext.add(facts.answer);
    for (const change of facts.changes) changes.add(change);
    return call;
  };
  const rounds = made.filter((round) => round.length > 0).slice(-ROUNDS_KEPT);
  return { rounds: rounds.map((round) => round.map(judge)), compactions };
}
