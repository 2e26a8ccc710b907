// A stream cannot take text back. So it gets only what is sure to stand in the answer, and the rest at the end.
import type { RunState } from '../../domain/run/run-state';
import type { Task } from '../../domain/run/task';
import { abilitiesOf } from '../../domain/team/agents';
import type { Delta } from '../../protocol/events/events';
import { EDGE_KINDS } from '../../protocol/team/team';

/** An agent with any other key may call a tool, or have its text checked, changed or passed on. */
const PLAIN_KEYS = [
  'id',
  'name',
  'description',
  'instructions',
  'model',
  'abilities',
  'replicas',
  'public',
  'position',
  'color',
  'icon',
];

/** The task whose model writes the answer itself, with no tool to call and nobody to review it. */
function writerOf(state: RunState): Task | undefined {
  const hasEdges = (id: string, but?: string): boolean =>
    EDGE_KINDS.some((kind) => kind !== but && state.edgesFrom(id, kind).length > 0);
  let task = state.root;
  while (task?.handoff && !hasEdges(task.agentId, 'handoff')) task = task.handoff;
  const agent = task && state.agents.get(task.agentId);
  if (!agent || hasEdges(agent.id) || agent.instructions?.includes('${secret:')) return undefined;
  const isUnset = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0);
  const isPlain = Object.entries(agent).every(([key, value]) => PLAIN_KEYS.includes(key) || isUnset(value));
  return isPlain && abilitiesOf(state.start.team, agent).every((one) => one === 'memory') ? task : undefined;
}

/** An answer loses the tags of a chat template at its ends, and then its outer white space. */
export function beforeAnyTag(text: string): string {
  if (/^[\s<[]/.test(text)) return '';
  let sure = text.trimEnd();
  for (let cut; (cut = /[<[]\S*$/.exec(sure.slice(-200)));) sure = sure.slice(0, -cut[0].length).trimEnd();
  return sure.replace(/[\ud800-\udbff]$/, '');
}

export function settledText(state: RunState, streams: Delta[]): string {
  const task = writerOf(state);
  const stream = streams.find(({ task_id, step_id, channel }) => {
    const input = task_id === task?.id && channel === 'text' ? task.steps.get(step_id)?.input : undefined;
    return input?.kind === 'model' && input.mode !== 'constrained' && !input.purpose && !input.format;
  });
  return beforeAnyTag(stream?.text ?? '');
}
