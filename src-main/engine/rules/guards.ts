// Catches a team that goes in circles, well before a limit would. The model is told once; then the run stops.
import { isRecord } from '../../models/repair';
import type { EventBody } from '../../protocol/events';
import { asText } from '../../protocol/hiacp';
import { fold } from '../../protocol/names';
import { type Problem, type ProblemCode, problem } from '../../protocol/problem';
import { type RunState, type Step, type Task, chainOf } from '../../protocol/run-state';
import type { StepOutcome, ToolInput } from '../../protocol/step';
import { limitsOf } from '../../protocol/team';

const SAME_CALLS_ALLOWED = 2;
const STALE_ROUNDS_ALLOWED = 4;
/** A short answer such as "done" may rightly come again and again, so it counts as a third of a stale round. */
const SHORT_ANSWER_CHARS = 40;

/** What the model is told, and the events that go with it: a warning, or the end of the run. */
export interface Caught {
  told: Problem;
  events: EventBody[];
}

export function stopRun(error: Problem): EventBody {
  return { type: 'run_stopping', status: 'failed', error };
}

function caught(state: RunState, task: Task, code: ProblemCode, finding: string, advice: string): Caught {
  const key = `${code} ${task.id}`;
  const told = problem(code, `${finding} ${advice}`);
  const warnedAt = state.warnings.get(key)?.seq;
  if (warnedAt === undefined) {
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

type Call = Step & { input: ToolInput; outcome: StepOutcome };

/** The task's finished tool calls, grouped by the model reply that made them. */
function roundsOf(task: Task): Call[][] {
  const rounds: Call[][] = [[]];
  for (const step of task.steps.values()) {
    if (step.input?.kind === 'tool' && step.outcome) rounds.at(-1)?.push(step as Call);
    else if (step.input?.kind === 'model' && !step.id.includes('/')) rounds.push([]);
  }
  return rounds.filter((round) => round.length > 0);
}

function signatureOf({ name, arguments: given }: ToolInput): string {
  const fields = isRecord(given) ? Object.entries(given).filter(([key]) => key !== 'timeout') : [['', given]];
  const plain = fields.map(
    ([key, value]) =>
      `${String(key)}=${key === 'target_agent_id' ? fold(asText(value)) : asText(value).trim()}`,
  );
  return [name, ...plain.toSorted()].join('\n');
}

function answerOf({ outcome }: Call): { text: string; failed: boolean } {
  if (outcome.kind !== 'result')
    return { text: outcome.kind === 'error' ? outcome.problem.message : '', failed: true };
  const { result } = outcome;
  const isReply = isRecord(result) && 'request_id' in result;
  return { text: asText(isReply ? result.response : result), failed: isReply && result.success === false };
}

const wasBlocked = ({ outcome }: Call, code: ProblemCode): boolean =>
  outcome.kind === 'error' && outcome.problem.code === code;

/** How often this call was made since anything new was tried. A skill whose result changes is being polled, fairly. */
function repeatsOf(input: ToolInput, calls: Call[]): number {
  const signature = signatureOf(input);
  const seen = new Set<string>();
  let repeats: Call[] = [];
  for (const call of calls) {
    const own = signatureOf(call.input);
    if (!seen.has(own)) repeats = [];
    seen.add(own);
    if (own === signature) repeats.push(call);
  }
  const [previous, last] = repeats
    .filter((call) => !wasBlocked(call, 'repetition'))
    .slice(-2)
    .map(answerOf);
  return input.skill && previous?.text !== last?.text ? 0 : repeats.length;
}

/** The latest rounds that brought no answer which the task had not had before. */
function staleRounds(rounds: Call[][]): { count: number; weight: number } {
  const seen = new Set<string>();
  let stale = { count: 0, weight: 0 };
  for (const round of rounds) {
    const answers = round.map(answerOf);
    const fresh =
      answers.some(({ text }) => !seen.has(text)) || round.some((call) => wasBlocked(call, 'no_progress'));
    const trivial = answers.every(({ text, failed }) => !failed && text.length < SHORT_ANSWER_CHARS);
    stale = fresh
      ? { count: 0, weight: 0 }
      : { count: stale.count + 1, weight: stale.weight + (trivial ? 1 : 3) };
    for (const { text } of answers) seen.add(text);
  }
  return { count: stale.count, weight: stale.weight / 3 };
}

/** For a tool call that a model is about to make. */
export function guardToolCall(state: RunState, task: Task, input: ToolInput): Caught | undefined {
  // Waiting for a late answer is progress, and is bounded by the task's rounds.
  if (input.name === 'check_collaboration_result') return undefined;
  const rounds = roundsOf(task).slice(-3 * STALE_ROUNDS_ALLOWED - 1);
  const who = state.nameOf(task.agentId);
  const repeats = repeatsOf(input, rounds.flat());
  if (repeats >= SAME_CALLS_ALLOWED) {
    const target = isRecord(input.arguments) ? input.arguments.target_agent_id : undefined;
    const what =
      target === undefined
        ? `made the same call to ${input.name}`
        : `sent ${state.nameOf(asText(target))} the same request`;
    return caught(
      state,
      task,
      'repetition',
      `${who} ${what} ${repeats + 1} times.`,
      'Use the result you have, or do something else.',
    );
  }
  const stale = staleRounds(rounds);
  if (stale.weight < STALE_ROUNDS_ALLOWED) return undefined;
  return caught(
    state,
    task,
    'no_progress',
    `${who} got nothing new in its last ${stale.count} rounds.`,
    'Answer with what you have, or try another way.',
  );
}
