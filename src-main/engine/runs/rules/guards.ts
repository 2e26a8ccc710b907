// Catches a team that goes in circles, well before a limit would. The model is told once; then the run stops.
import { asText } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import { isRecord } from '../../../domain/record';
import type { RunState } from '../../../domain/run/run-state';
import { type Ask, askOf, isLike, repeatsOf } from '../../../domain/run/same-call';
import { type Task, chainOf } from '../../../domain/run/task';
import { limitsOf } from '../../../domain/team/agents';
import { counted } from '../../../domain/words/figures';
import type { EventBody } from '../../../protocol/events/events';
import type { ToolInput } from '../../../protocol/events/step';
import type { Problem, ProblemCode } from '../../../protocol/problem';
import { type Progress, type ToolUse, progressOf } from './progress';

const SAME_CALLS_ALLOWED = 2;
const SIMILAR_CALLS_ALLOWED = 4;
/** A compaction takes results away, so they may be fetched again. A model that only ever does that is in a loop too. */
const SAME_CALLS_ACROSS_COMPACTIONS = 5;
const STALE_ROUNDS_ALLOWED = 4;
/** After this many rounds of progress, an earlier warning is over, and a new loop gets one of its own. */
const ROUNDS_TO_RECOVER = 3;
/** A short answer such as "done" may rightly come again and again. */
const SHORT_ANSWER_CHARS = 40;
const EMPTY_HANDED =
  /^\W*$|^\W*(?:no \w|not |nothing|sorry|unknown|i (?:do not|don.t|cannot|can.t|could not))/i;

/** What the model is told, and the events that go with it: a warning, or the end of the run. */
export interface Caught {
  told: Problem;
  events: EventBody[];
}

export function stopRun(error: Problem): EventBody {
  return { type: 'run_stopping', status: 'failed', error };
}

/** `progressAt` has the sequence number of each round in which the task got further. */
function caught(
  state: RunState,
  task: Task,
  code: ProblemCode,
  finding: string,
  advice: string,
  progressAt: number[] = [],
): Caught {
  const told = problem(code, `${finding} ${advice}`);
  const warnedAt = [...state.warnings.values()].findLast(({ key }) =>
    `${key} `.startsWith(`${code} ${task.id} `),
  )?.seq;
  if (warnedAt === undefined || progressAt.filter((seq) => seq > warnedAt).length >= ROUNDS_TO_RECOVER) {
    const key = `${code} ${task.id} ${state.lastSeq}`;
    return {
      told,
      events: [
        { type: 'warning', agent_id: task.agentId, task_id: task.id, key, problem: problem(code, finding) },
      ],
    };
  }
  // Calls of the same reply were made before the model could have read the warning.
  const heard = [...task.steps.values()].some((step) => step.input?.kind === 'model' && step.seq > warnedAt);
  const hint =
    'It was told so, and went on. Make the instructions say when the work is done, or take an edge away.';
  return { told, events: heard ? [stopRun(problem(code, finding, { hint }))] : [] };
}

function cycleFinding(state: RunState, chain: Task[], receiver: string): string {
  const ids = chain.map(({ agentId }) => agentId).toReversed();
  const cycle = ids.slice(ids.lastIndexOf(receiver)).map((id) => state.nameOf(id));
  const passes = ids.length - Math.min(ids.indexOf(receiver), ids.indexOf(ids.at(-1) ?? ''));
  const [first, second, third] = cycle;
  if (third === undefined)
    return `${second} and ${first} passed the same task back and forth ${passes} times.`;
  return `The task went round in a circle: ${[...cycle, first].join(' → ')}.`;
}

/** For a request that `asker`'s agent sends. Asking back once is a fair question; the same hop twice is a cycle. */
export function guardRequest(state: RunState, asker: Task, receiver: string): Caught | undefined {
  const chain = chainOf(asker);
  const { max_depth } = limitsOf(state.start.team);
  const tooDeep = chain.filter(({ parentStepId }) => parentStepId !== undefined).length >= max_depth;
  const sameHop = chain.some(
    ({ request }) => request.sender_id === asker.agentId && request.receiver_id === receiver,
  );
  const advice = 'Do not pass it on again: answer with what you have.';
  if (sameHop || (tooDeep && chain.some(({ agentId }) => agentId === receiver))) {
    return caught(state, asker, 'cycle', cycleFinding(state, chain, receiver), advice);
  }
  if (!tooDeep) return undefined;
  const path = [...chain.map(({ agentId }) => agentId).toReversed(), receiver].map((id) => state.nameOf(id));
  return caught(
    state,
    asker,
    'limit_reached',
    `The task was passed on more than ${max_depth} times (max_depth): ${path.join(' → ')}.`,
    advice,
  );
}

/**
 * In words, if this call would go round a loop once more. A result that keeps changing, as a job's status or a queue's
 * next item does, makes the calls around it new too, but does not excuse writing the same file again.
 */
function repetitionBy(ask: Ask, receiver: string | undefined, progress: Progress): string | undefined {
  const made = progress.rounds.flat();
  const rewrites = made.some(({ signature, wroteFiles }) => wroteFiles && signature === ask.signature);
  const {
    since: calls,
    same,
    similar,
  } = repeatsOf(
    ask,
    made,
    (call) => call.isNew || call.changed || (call.polled && (!rewrites || call.signature === ask.signature)),
  );
  const inContext = (some: ToolUse[]): number =>
    some.filter(({ compactions }) => compactions === progress.compactions).length;
  const isSame = inContext(same) >= SAME_CALLS_ALLOWED || same.length >= SAME_CALLS_ACROSS_COMPACTIONS;
  const isReworded = inContext(similar) >= SIMILAR_CALLS_ALLOWED && calls.some((call) => isLike(ask, call));
  if (!isSame && !isReworded) return undefined;

  const [kind, repeats] = isSame ? ['the same', same] : ['nearly the same', similar];
  const what = receiver ? `sent ${receiver} ${kind} request` : `made ${kind} call to ${ask.tool}`;
  const between = calls.filter((call) => call.seq > (repeats[0]?.seq ?? 0) && !similar.includes(call));
  const others = new Set(between.map(({ signature }) => signature)).size;
  const loop = others > 0 ? `, in a loop with ${counted(others, 'other call')} that it had made before` : '';
  return `${what} ${repeats.length + 1} times${loop}`;
}

/** How much of a stale round a call is: none if it brought something, and a third if its answer is short. */
function stalenessOf({ changed, informed, isNew, failed, answer, blocked }: ToolUse): number {
  if (changed || informed || blocked) return 0;
  if (failed || answer.length >= SHORT_ANSWER_CHARS) return 1;
  return isNew && !EMPTY_HANDED.test(answer) ? 0 : 1 / 3;
}

/** How many of the latest rounds brought nothing, if that is too many and this call goes on in the same way. */
function staleRoundsBefore(ask: Ask, { rounds, compactions }: Progress): number | undefined {
  const recent = rounds.filter(([first]) => first?.compactions === compactions);
  const weights = recent.map((round) => Math.min(...round.map(stalenessOf)));
  const from = weights.lastIndexOf(0) + 1;
  const weight = weights.slice(from).reduce((sum, one) => sum + one, 0);
  const stale = recent.slice(from);
  const goesOn = stale.flat().some(({ target }) => target === ask.target);
  return goesOn && Math.round(weight * 3) >= STALE_ROUNDS_ALLOWED * 3 ? stale.length : undefined;
}

/** For a tool call that is about to be made. */
export function guardToolCall(state: RunState, task: Task, input: ToolInput): Caught | undefined {
  // Waiting for a late answer is progress, and is bounded by the task's rounds.
  if (input.by_engine || input.name === 'check_collaboration_result') return undefined;
  const [ask, progress] = [askOf(input), progressOf(task)];
  const who = state.nameOf(task.agentId);
  const progressAt = progress.rounds.flatMap(
    (round) => round.find((call) => call.changed || (call.isNew && call.informed && !call.failed))?.seq ?? [],
  );
  const target = isRecord(input.arguments) ? input.arguments.target_agent_id : undefined;
  const repetition = repetitionBy(
    ask,
    target === undefined ? target : state.nameOf(asText(target)),
    progress,
  );
  if (repetition) {
    const advice = 'Use the result you have, or do something else.';
    return caught(state, task, 'repetition', `${who} ${repetition}.`, advice, progressAt);
  }
  const stale = staleRoundsBefore(ask, progress);
  if (stale === undefined) return undefined;
  const finding = `${who} got nothing new in its last ${stale} rounds.`;
  return caught(
    state,
    task,
    'no_progress',
    finding,
    'Answer with what you have, or try another way.',
    progressAt,
  );
}
