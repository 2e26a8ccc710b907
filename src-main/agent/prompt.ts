import { type ActionChoices, describeActions, writeAction } from '../models/actions';
import { type Fit, type Fitted, fitPrompt } from '../models/budget';
import { isRecord, parseLoosely } from '../models/repair';
import type { Brief, Teammate } from '../protocol/bus';
import { asText } from '../protocol/hiacp';
import type { ChatMessage, ToolCall } from '../protocol/model';
import { listAgents } from '../protocol/names';
import { nameOf } from '../protocol/team';
import type { Assignment } from './assignment';

/** What has happened in a task, apart from how a tool mode shows it. */
export type Entry =
  | { kind: 'note' | 'answer'; text: string }
  | { kind: 'calls'; text: string; calls: ToolCall[]; results: string[]; hidden?: boolean };

interface PromptParts {
  brief: Brief;
  assignment: Assignment;
  entries: Entry[];
  choices: ActionChoices;
  native: boolean;
  /** The tokens that the prompt may take. */
  room: number;
  /** How the task's previous prompt was fitted. */
  earlier?: Fit;
}

/** The entry without the JSON of its calls, and with teammates' answers taken out of their envelopes. */
export function resultsIn(entry: Entry): Entry {
  if (entry.kind !== 'calls') return entry;
  const results = entry.results.map((text) => {
    const result = text.startsWith('{') ? parseLoosely(text) : undefined;
    return isRecord(result) && 'response' in result ? asText(result.response) : text;
  });
  return { ...entry, results, hidden: true };
}

function roster(heading: string, teammates: Teammate[]): string {
  if (teammates.length === 0) return '';
  const lines = teammates.map(
    (mate) => `- ${listAgents([mate])}${mate.description && `: ${mate.description}`}`,
  );
  return [heading, ...lines].join('\n');
}

function systemPrompt({ brief: { agent, delegates, handoffs }, choices, native }: PromptParts): string {
  const required = delegates.filter((mate) => mate.required);
  return [
    `You are ${nameOf(agent)} (id: ${agent.id}).`,
    agent.instructions?.trim() || agent.description,
    roster('Teammates you can ask. They cannot see your conversation, so say all that they need:', delegates),
    required.length > 0 && `You must ask ${listAgents(required)} before you answer.`,
    roster('Teammates you can hand the whole task to:', handoffs),
    !native && choices.tools.length > 0 && describeActions(choices),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function render(entry: Entry, native: boolean, nextResult: () => string): ChatMessage[] {
  if (entry.kind !== 'calls')
    return [{ role: entry.kind === 'note' ? 'user' : 'assistant', content: entry.text }];
  const { text, calls } = entry;
  if (!native) {
    const results = calls.map(({ name }): ChatMessage => ({
      role: 'user',
      content: `Result of ${name}:\n${nextResult()}`,
    }));
    return entry.hidden ? results : [{ role: 'assistant', content: writeAction(calls) }, ...results];
  }
  // The server refuses a past call whose arguments are no object, though a model may have written one.
  const tool_calls = calls.map(({ name, arguments: given }) => ({
    name,
    arguments: typeof given === 'object' && !Array.isArray(given) ? given : { arguments: given },
  }));
  const results = calls.map(({ name }): ChatMessage => ({
    role: 'tool',
    tool_name: name,
    content: nextResult(),
  }));
  return [{ role: 'assistant', content: text, tool_calls }, ...results];
}

/** The texts that may be shortened. A text's place here is the number by which the model can read the rest. */
export function longTextsOf({ material = '' }: Assignment, entries: Entry[]): string[] {
  return [material, ...entries.flatMap((entry) => (entry.kind === 'calls' ? entry.results : []))];
}

/** The task's messages, without the chat's history. They only grow while they fit, so the server's cache holds. */
export function buildPrompt(parts: PromptParts): Omit<Fitted, 'texts'> & { messages: ChatMessage[] } {
  const { brief, assignment, entries, choices, native, room } = parts;
  const system = systemPrompt(parts);
  const said = entries.map((entry) => entry.text + (entry.kind === 'calls' ? writeAction(entry.calls) : ''));
  const fixed = [system, assignment.task, native ? JSON.stringify(choices.tools) : '', ...said];
  const long = longTextsOf(assignment, entries);
  const { texts, ...fit } = fitPrompt(room, fixed, brief.history, long, parts.earlier);

  const material = texts.shift();
  const messages: ChatMessage[] = [
    { role: 'system', content: system },
    { role: 'user', content: material ? `${material}\n\nYour task: ${assignment.task}` : assignment.task },
    ...entries.flatMap((entry) => render(entry, native, () => texts.shift() ?? '')),
  ];
  return { messages, ...fit };
}
