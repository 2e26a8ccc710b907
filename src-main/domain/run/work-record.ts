// A short record of what a run did, for the later turns of its chat. Each part has a budget of its own, so that
// hundreds of calls cannot push out a correction by the user, or how the run ended.
import type { BodyOf, Work } from '../../protocol/events/events';
import type { Step } from '../../protocol/events/step';
import { USER } from '../../protocol/hiacp';
import { viewsOfRun } from '../files/earlier';
import { asText, isSuccess, problemOf, textOf } from '../messages';
import { recordOf } from '../record';
import { isPromptStep, isStandIn } from '../team/agents';
import { VIAS } from '../team/vias';
import { clipped } from '../words/figures';
import type { RunState } from './run-state';
import { outerStepOf } from './step-ids';
import { type Task, ownReplyOf } from './task';

const CHARS = {
  user: 2000,
  requests: 1400,
  commands: 500,
  calls: 700,
  query: 450,
  files: 500,
  warnings: 500,
  text: 1200,
};
const TASKS = { ofEachAgent: 3, inAll: 24, promptChars: 600, answerChars: 1500 };

type Ending = Pick<BodyOf<'run_finished'>, 'status' | 'error' | 'warnings'>;

/** Whether its agent remembers it, and is given the earlier ones. A reviewer or voter must not repeat an earlier verdict. */
export function isRemembered(state: RunState, { via, agentId }: Task): boolean {
  return via !== 'user' && VIAS[via].isWork && !isStandIn(state.agents.get(agentId));
}

const quoted = (value: unknown, chars: number): string => `"${clipped(asText(value), chars)}"`;

/** Keeps its lines, and loses its middle. */
export function abridged(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const head = text.slice(0, chars / 2).replace(/[\ud800-\udbff]$/, '');
  return `${head} … ${text.slice(-chars / 2).replace(/^[\udc00-\udfff]/, '')}`;
}

/** The last lines that fit, each once. `describe` is called only for those. */
export function latest<Item>(
  items: Item[],
  chars: number,
  noun: string,
  describe: (item: Item) => string,
): string[] {
  const lines = new Set<string>();
  let [room, left] = [chars, items.length];
  for (const item of items.toReversed()) {
    const line = describe(item);
    if (!lines.has(line) && (room -= line.length) < 0 && lines.size > 0) break;
    lines.add(line);
    left -= 1;
  }
  return [...(left > 0 ? [`(Earlier ${noun} left out: ${left})`] : []), ...[...lines].toReversed()];
}

function outcomeOf({ reply }: Task): string {
  if (!reply || (!isSuccess(reply) && problemOf(reply).code === 'cancelled')) return 'No answer came.';
  return `${isSuccess(reply) ? 'Answer' : 'Failed'}: ${quoted(textOf(reply), 240)}`;
}

function describeRequest(state: RunState, task: Task): string {
  const [from, to] = [state.nameOf(task.request.sender_id), state.nameOf(task.agentId)];
  return `${VIAS[task.via].recorded?.(from, to) ?? `${from} asked ${to}: ${quoted(textOf(task.request), 160)}`} ${outcomeOf(task)}`;
}

interface SkillCall {
  who: string;
  name: string;
  given: Record<string, unknown>;
  step: Step;
}

const resultOf = ({ outcome }: Step): Record<string, unknown> =>
  recordOf(outcome?.kind === 'result' && outcome.result);

function describeCommand({ who, name, given, step }: SkillCall): string {
  const { exit_code, output = '', command = given.command ?? name } = resultOf(step);
  const tail = exit_code === 0 ? '' : `, ending in ${quoted(asText(output).slice(-160), 160)}`;
  return `${who} ran ${quoted(command, 120)}: exit code ${asText(exit_code)}${tail}`;
}

function describeCall({ who, name, given, step: { outcome } }: SkillCall): string {
  // A follow-up builds on a query, which is of use only whole.
  const values = Object.entries(given).map(([key, value]) => quoted(value, key === 'sql' ? CHARS.query : 60));
  const call = `${who} called ${name}(${clipped(values.join(', '), 'sql' in given ? CHARS.query + 140 : 140)})`;
  if (outcome?.kind === 'result') return `${call}: ${quoted(outcome.result, 100)}`;
  return `${call}, which failed: ${quoted(outcome?.kind === 'error' ? outcome.problem.message : '', 100)}`;
}

function describeSteps(state: RunState, tasks: Task[]): string[] {
  const calls = tasks
    .flatMap(({ agentId, steps }) =>
      [...steps.values()].flatMap((step): SkillCall[] => {
        const { input } = step;
        if (input?.kind !== 'tool' || !input.skill) return [];
        return [{ who: state.nameOf(agentId), name: input.name, given: recordOf(input.arguments), step }];
      }),
    )
    .toSorted((a, b) => a.step.seq - b.step.seq);
  const filesOf = ({ step: { outcome } }: SkillCall): string[] =>
    (outcome?.kind === 'result' && outcome.files?.map(({ path }) => path)) || [];
  const isCommand = ({ step }: SkillCall): boolean => 'exit_code' in resultOf(step);
  const others = calls.filter((call) => !isCommand(call) && filesOf(call).length === 0);
  const files = latest([...new Set(calls.flatMap(filesOf))], CHARS.files, 'files', (path) => clipped(path));
  return [
    ...latest(others, CHARS.calls, 'calls', describeCall),
    ...(files.length > 0 ? [`Files written: ${files.join(', ')}`] : []),
    ...latest(calls.filter(isCommand), CHARS.commands, 'commands', describeCommand),
  ];
}

/** What the task's model was writing when the task ended without a result. */
export function unfinishedTextOf({ steps, reply, held }: Task): string | undefined {
  const own = held ?? reply;
  if (!own || isSuccess(own)) return undefined;
  // The tries that follow a lost connection may each have failed before their first word.
  const calls = [...steps.values()].filter(({ id, input }) => isPromptStep(input) && !outerStepOf(id));
  const tries = calls.slice(calls.findLastIndex(({ outcome }) => outcome?.kind === 'reply') + 1);
  return tries.findLast(({ unfinishedText }) => unfinishedText)?.unfinishedText;
}

function describeUnfinished(state: RunState, tasks: Task[]): string[] {
  return latest(tasks.filter(unfinishedTextOf), CHARS.text, 'texts', (task) => {
    const text = abridged(unfinishedTextOf(task) ?? '', CHARS.text);
    return `${state.nameOf(task.agentId)} had written so far: "${text}"`;
  });
}

/** What the user said in mid-run, to anyone or to one agent, and answered to the questions of these tasks. */
function describeUser(state: RunState, tasks: Task[], only?: Task): string[] {
  const isDuring = ({ timestamp }: { timestamp: string }): boolean =>
    !only || (timestamp >= only.request.timestamp && timestamp <= (only.reply?.timestamp ?? timestamp));
  const added = (only ? (state.inboxes.get(only.agentId) ?? []) : [...state.inboxes.values()].flat())
    .filter((message) => message.sender_id === USER && isDuring(message))
    .map((message) => ({ message, lead: 'The user added' }));
  const answered = tasks
    .flatMap(({ children }) => children)
    .flatMap(({ agentId, request, reply }) =>
      agentId === USER && reply && isSuccess(reply)
        ? [{ message: reply, lead: `Asked ${quoted(textOf(request), 160)}, the user said` }]
        : [],
    );
  const said = [...added, ...answered].toSorted((a, b) =>
    a.message.timestamp.localeCompare(b.message.timestamp),
  );
  return latest(
    said,
    CHARS.user,
    'messages',
    ({ message, lead }) => `${lead}: "${abridged(textOf(message), 1000)}"`,
  );
}

function describeTasks(state: RunState, tasks: Task[], only?: Task): string[] {
  const requests = tasks
    .flatMap(({ children }) => children)
    .filter(({ agentId }) => agentId !== USER)
    .toSorted((a, b) => a.seq - b.seq);
  return [
    ...describeUser(state, tasks, only),
    ...latest(requests, CHARS.requests, 'requests', (task) => describeRequest(state, task)),
    ...describeSteps(state, tasks),
    ...describeUnfinished(state, tasks),
  ];
}

function ownTask(state: RunState, task: Task): Work['tasks'][number] {
  const own = ownReplyOf(task);
  const answer = own && isSuccess(own) ? abridged(textOf(own), TASKS.answerChars) : null;
  const failure = own && answer === null ? [`It ended without a result: ${quoted(textOf(own), 240)}`] : [];
  const children = task.children.filter(({ parentStepId }) => parentStepId !== undefined);
  return {
    agent_id: task.agentId,
    prompt: abridged(textOf(task.request), TASKS.promptChars),
    answer,
    record: [...describeTasks(state, [{ ...task, children }], task), ...failure].join('\n'),
  };
}

/** `more` are the lines that features add. */
export function workOf(state: RunState, { status, error, warnings = [] }: Ending, more: string[] = []): Work {
  const tasks = [...state.tasks.values()];
  const ending = {
    completed: [],
    failed: [`The run failed: ${clipped(error?.message ?? '', 300)}`],
    cancelled: ['The user stopped the run before it was done.'],
  }[status];
  // What the user added is listed, read or not.
  const faults = warnings.filter(({ code }) => code !== 'message_unread');
  const record = [
    ...describeTasks(state, tasks),
    ...more,
    ...latest(faults, CHARS.warnings, 'warnings', ({ message }) => `Warning: ${clipped(message)}`),
    ...ending,
  ];
  const counts = new Map<string, number>();
  const kept = tasks.toReversed().filter((task) => {
    const count = counts.get(task.agentId) ?? 0;
    if (!isRemembered(state, task) || count === TASKS.ofEachAgent) return false;
    counts.set(task.agentId, count + 1);
    return true;
  });
  return {
    record: record.join('\n'),
    tasks: kept
      .slice(0, TASKS.inAll)
      .toReversed()
      .map((task) => ownTask(state, task)),
    ...(state.views.size > 0 && { seen: viewsOfRun(state) }),
  };
}
