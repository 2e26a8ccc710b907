// The changes that a search makes to an agent's words. None can give it a skill, an edge or a secret.
import { asText, textOf } from '../../../domain/messages';
import type { RunState } from '../../../domain/run/run-state';
import { nameOf } from '../../../domain/team/agents';
import { clipped } from '../../../domain/words/figures';
import type { Agent } from '../../../protocol/team/team';
import type { AgentChange } from '../../../protocol/views/improvement';
import type { Case } from '../checks/cases';
import type { Rewording } from './teacher';
import { authorOf } from './evidence';
import { ownReply } from './trace-text';

const EXAMPLES = '\n\nExamples:\n';
const EXAMPLE_CHARS = 400;
/** A longer answer is prose, and no single value. */
const VALUE_CHARS = 80;
const MOST_CHARS = 8000;
const REFERENCE = /\$\{[^{}]*\}?/g;
const FILLED_IN = /\$?\{[\p{L}_][\p{L}\p{N}_:-]*\}/gu;

/** Text from a model or a run cannot name a secret that the agent did not have. */
function withoutNewReferences(text: string, own: string): string {
  const had: string[] = own.match(REFERENCE) ?? [];
  return text.replace(REFERENCE, (reference) =>
    had.includes(reference) ? reference : reference.replaceAll('$', '$ '),
  );
}

/** `changes` with one more. `original` is the agent as the team's file has it. */
export function withChange(
  changes: AgentChange[],
  original: Agent,
  field: AgentChange['field'],
  after: string,
  before = field === 'model' ? '' : (original[field] ?? ''),
): AgentChange[] {
  const others = changes.filter((one) => one.agent_id !== original.id || one.field !== field);
  const safe =
    field === 'model' ? after : withoutNewReferences(after.slice(0, before.length + MOST_CHARS), before);
  return safe === before
    ? others
    : [...others, { agent_id: original.id, agent_name: nameOf(original), field, before, after: safe }];
}

/** Without instructions, an agent goes by its description. */
function partsOf({ instructions, description }: Agent, original: Agent): [rules: string, examples: string] {
  const text = instructions?.trim() || description || '';
  const at = text.lastIndexOf(EXAMPLES);
  const isUsers = at < 0 || (original.instructions ?? '').includes(text.slice(at));
  return isUsers ? [text, ''] : [text.slice(0, at), text.slice(at)];
}

/** A rewrite that loses an input or a secret of the agent's is added instead. */
export function reworded(agent: Agent, original: Agent, how: Rewording, text: string): string {
  const [rules, examples] = partsOf(agent, original);
  if (how === 'rewrite' && (agent.instructions?.match(FILLED_IN) ?? []).every((name) => text.includes(name)))
    return text;
  return `${rules}\n${text}`.trim() + examples;
}

export function withExamples(agent: Agent, original: Agent, examples: string[]): string {
  return (partsOf(agent, original)[0] + EXAMPLES + examples.join('\n\n')).trimStart();
}

const example = (request: string, label: string, answer: string): string =>
  `Request: ${clipped(request, EXAMPLE_CHARS)}\n${label}: ${clipped(answer, EXAMPLE_CHARS)}`;

const taskOf = ({ tasks }: RunState, agentId: string) =>
  [...tasks.values()].findLast((one) => one.agentId === agentId);

/** What the agent did in a run that passed. */
export function exampleOfPass(state: RunState, agentId: string): string | undefined {
  const task = taskOf(state, agentId);
  const said = task && ownReply(task);
  return said ? example(textOf(task.request), 'Answer', said) : undefined;
}

/** What the case expects, where that was this agent's to give. */
export function exampleOfFailure(
  state: RunState,
  { id, output: schema }: Agent,
  { check }: Case,
): string | undefined {
  const task = taskOf(state, id);
  const { output, contains = [] } = check.expect;
  if (!task) return undefined;
  if (output && schema) return example(textOf(task.request), 'Answer', asText(output));
  if (authorOf(state) !== id || contains.length === 0) return undefined;
  // Shown the bare phrases as a whole answer, an agent that writes prose would pass its cases and stop writing it.
  const isValue = (ownReply(task) ?? '').length <= VALUE_CHARS;
  return example(
    textOf(task.request),
    isValue ? 'Answer' : 'A full answer says, among more',
    contains.join(', '),
  );
}
