import { message } from '../domain/parts';
import { describeActions, writeAction } from '../models/actions';
import { type Fit, type Fitted, fitPrompt } from '../models/budget';
import { isRecord } from '../models/repair';
import type { Brief, Teammate } from '../protocol/bus';
import type { CallPart, ChatMessage, Part, ToolCall, ToolSpec } from '../protocol/model';
import { listAgents } from '../protocol/names';
import { nameOf } from '../protocol/team';
import type { Assignment } from './assignment';

type Calls = { kind: 'calls'; text: string; said: Part[]; calls: CallPart[]; results: string[] };

/** What has happened in a task, apart from how a view shows it. A `nudge` only helps to choose the next call. */
export type Entry = { kind: 'note' | 'nudge' | 'answer'; text: string } | Calls;

/**
 * `native` and `constrained` are for choosing calls. `plain` is for writing the answer in constrained mode: a small
 * model that sees calls goes on writing them, and invents facts sooner, so it gets the results and then its task.
 */
export type View = 'native' | 'constrained' | 'plain';

interface PromptParts {
  brief: Brief;
  assignment: Assignment;
  entries: Entry[];
  tools: ToolSpec[];
  view: View;
  /** The tokens that the prompt may take. */
  room: number;
  /** How the task's previous prompt was fitted. */
  earlier?: Fit;
}

function roster(heading: string, teammates: Teammate[]): string {
  if (teammates.length === 0) return '';
  const lines = teammates.map(
    (mate) => `- ${listAgents([mate])}${mate.description && `: ${mate.description}`}`,
  );
  return [heading, ...lines].join('\n');
}

function teamNotes({ brief: { delegates, handoffs }, view }: PromptParts): (string | false)[] {
  const required = delegates.filter((mate) => mate.required);
  return [
    // In constrained mode, teammates are listed among the tools.
    view === 'native' &&
      roster(
        'Teammates you can ask. They cannot see your conversation, so say all that they need:',
        delegates,
      ),
    view === 'constrained' &&
      delegates.some((mate) => !mate.share_context) &&
      'Teammates cannot see your conversation, so say all that they need.',
    required.length > 0 && `You must ask ${listAgents(required)} before you answer.`,
    roster('Teammates you can hand the whole task to:', handoffs),
  ];
}

function systemPrompt(parts: PromptParts): string {
  const { brief, tools, view } = parts;
  const { agent } = brief;
  return [
    `You are ${nameOf(agent)} (id: ${agent.id}).\n${agent.instructions?.trim() || agent.description || ''}`.trim(),
    ...(view === 'plain' ? [] : teamNotes(parts)),
    view === 'constrained' && describeActions(tools),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The plain view shows no calls, so each result says what was asked. */
function labelOf({ name, arguments: given }: ToolCall, view: View): string {
  const values = view === 'plain' && isRecord(given) ? Object.values(given) : [];
  return values.length > 0 ? `${name} (${JSON.stringify(values).slice(1, -1)})` : name;
}

function render(entry: Entry, view: View, nextResult: () => string): ChatMessage[] {
  if (entry.kind !== 'calls') return [message(entry.kind === 'answer' ? 'assistant' : 'user', entry.text)];
  const { said, calls } = entry;
  if (view !== 'native') {
    const results = calls.map((call) =>
      message('user', `Result of ${labelOf(call, view)}:\n${nextResult()}`),
    );
    return view === 'plain' ? results : [message('assistant', writeAction(calls)), ...results];
  }
  const results = calls.map(({ id, name }): ChatMessage => ({
    role: 'tool',
    parts: [{ type: 'result', call_id: id, name, text: nextResult() }],
  }));
  return [{ role: 'assistant', parts: said }, ...results];
}

/** The texts that may be shortened. A text's place here is the number by which the model can read the rest. */
export function longTextsOf({ material = '' }: Assignment, entries: Entry[]): string[] {
  return [material, ...entries.flatMap((entry) => (entry.kind === 'calls' ? entry.results : []))];
}

/** The task's messages, without the chat's history. In one view they only grow while they fit, so the server's cache holds. */
export function buildPrompt(parts: PromptParts): Omit<Fitted, 'texts'> & { messages: ChatMessage[] } {
  const { brief, assignment, entries, tools, view, room } = parts;
  const system = systemPrompt(parts);
  const said = entries.map((entry) => entry.text + (entry.kind === 'calls' ? writeAction(entry.calls) : ''));
  const fixed = [system, assignment.task, view === 'native' ? JSON.stringify(tools) : '', ...said];
  const long = longTextsOf(assignment, entries);
  const { texts, ...fit } = fitPrompt(room, fixed, brief.history, long, parts.earlier);

  const material = texts.shift();
  const task = message('user', material ? `${material}\n\nYour task: ${assignment.task}` : assignment.task);
  const show = (...kinds: Entry['kind'][]): ChatMessage[] =>
    entries
      .filter(({ kind }) => kinds.includes(kind))
      .flatMap((entry) => render(entry, view, () => texts.shift() ?? ''));
  const rest =
    view === 'plain'
      ? [...show('calls'), task, ...show('note', 'answer')]
      : [task, ...show('calls', 'note', 'nudge', 'answer')];
  return { messages: [message('system', system), ...rest], ...fit };
}
