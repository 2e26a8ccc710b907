// A crew has tasks, each with an agent. A team has agents, so each task goes into an agent's instructions.
import { asText } from '../../../domain/messages';
import { isRecord } from '../../../domain/record';
import { placeholdersIn } from '../../../domain/team/inputs';
import type { Agent, ModelSettings } from '../../../protocol/team/team';
import { foldWord } from '../../shape';
import { type Draft, paragraphs } from '../draft';
import type { Fields } from '../fields';
import { modelOf } from '../models';

export interface Crew {
  agents: [key: string, Fields][];
  tasks: [key: string, Fields][];
  settings: Fields;
}

interface Task {
  key: string;
  fields: Fields;
  owner?: Agent;
}

/** These change only what CrewAI prints or caches. */
const COSMETIC = ['verbose', 'cache', 'name', '$schema'];

const nameOfCode = (value: unknown): string => asText(isRecord(value) ? Object.values(value)[0] : value);

function llmOf(draft: Draft, about: string, fields: Fields, key: string): ModelSettings | undefined {
  const llm = fields.get(key);
  if (llm === undefined) return undefined;
  const model = fields.wrap(isRecord(llm) ? llm : { model: llm }, key);
  return modelOf(draft, about, model.text('provider') ?? '', model);
}

function addAgent(draft: Draft, key: string, given: Fields): { agent: Agent; delegates: boolean } {
  const nested = given.child('settings').raw;
  const fields = given.wrap({ ...given.raw, ...nested }, '');
  const [role, goal] = [fields.text('role'), fields.text('goal')];
  if (!role && !goal) fields.refuse('role', 'is missing, so this is no CrewAI agent');
  const agent = draft.add(key, {
    name: role?.replace(/\s+/g, ' '),
    description: goal,
    instructions: paragraphs(fields.text('backstory'), goal && `Your goal: ${goal}`),
  });
  agent.model = llmOf(draft, agent.id, fields, 'llm');
  for (const tool of fields.list('tools')) draft.giveTool(agent, nameOfCode(tool));
  if (fields.flag('allow_code_execution')) draft.give(agent, 'run_command');
  const rounds = fields.number('max_iter');
  if (rounds) draft.rest.limits = { max_rounds: Math.max(rounds, draft.rest.limits?.max_rounds ?? 0) };
  const delegates = fields.flag('allow_delegation') ?? false;
  draft.noteUnused(fields.unused('settings', ...COSMETIC), agent.id);
  return { agent, delegates };
}

/** In CrewAI, a task that has no context gets the results of all the tasks before it. An empty one gets none. */
function contextOf(fields: Fields): string[] | undefined {
  const names = fields.list('context').map(String);
  return names.length > 0 || fields.isEmptyList('context') ? names : undefined;
}

function assign(draft: Draft, agent: Agent, { key, fields }: Task, doer?: Agent, more: string[] = []): void {
  const [expected, file] = [fields.text('expected_output'), fields.text('output_file')];
  const asksUser = fields.flag('human_input');
  const lines = [
    `Task "${key}"${doer ? `, for ${doer.id}` : ''}: ${fields.text('description') ?? fields.refuse('description', 'is missing')}`,
    expected && `Expected output: ${expected}`,
    ...more,
    fields.flag('markdown') && 'Write it in Markdown.',
    file && `Save it as ${file} with write_file, and also give it as your answer.`,
    asksUser && 'Ask the user to check it before you answer.',
  ];
  agent.instructions = paragraphs(agent.instructions, lines.filter(Boolean).join('\n'));
  if (file) draft.give(agent, 'write_file');
  if (asksUser) draft.letAskUser(agent);
  for (const tool of fields.list('tools')) draft.giveTool(doer ?? agent, nameOfCode(tool));
  draft.noteUnused(fields.unused('context', ...COSMETIC), key);
}

/** Where a context leaves out the task before, the edge from that one only keeps the order. */
function withholdUnwanted(draft: Draft, tasks: Task[], stageOf: (key: string) => Agent | undefined): void {
  for (const [index, task] of tasks.entries()) {
    const last = tasks[index - 1];
    const [before, stage] = [last && stageOf(last.key), stageOf(task.key)];
    const wants = ({ fields }: Task): boolean =>
      contextOf(fields)?.some((name) => stageOf(name) === before) ?? true;
    if (!before || wants(task)) continue;
    const edge = draft.edges.find(({ from, to }) => from === before.id && to === stage?.id);
    if (edge && !tasks.some((other) => stageOf(other.key) === stage && wants(other))) edge.order_only = true;
    else draft.note('It also sees the result of the task before it, which its context leaves out.', task.key);
  }
}

/** Tasks in a row by one agent are one stage. A pipeline passes an agent once, so a later turn goes to a copy. */
function inSequence(draft: Draft, tasks: Task[]): Agent {
  const blank = new Map(draft.agents.map((agent) => [agent, structuredClone(agent)]));
  const lead = tasks.find(({ owner }) => owner)?.owner ?? draft.agents[0]!;
  const stageOf = new Map<string, Agent>();
  const stages = [lead];
  let previous = lead;
  for (const task of tasks) {
    const { key, owner, fields } = task;
    if (owner && owner !== previous) {
      const stage = stages.includes(owner) ? draft.add(owner.id, blank.get(owner)) : owner;
      if (stage !== owner) draft.note(`It works again later in the order, as ${stage.id}.`, owner.id);
      draft.link(stages.at(-1)!, stage, 'next');
      stages.push(stage);
      previous = owner;
    }
    const stage = owner ? stages.at(-1)! : lead;
    assign(draft, stage, task);
    stageOf.set(foldWord(key), stage);
    const context = contextOf(fields);
    if (!context) draft.showEarlierResults(stage);
    for (const name of context ?? []) {
      const earlier = stageOf.get(foldWord(name));
      if (earlier && stages.indexOf(earlier) <= stages.indexOf(stage)) draft.link(earlier, stage, 'next');
      else draft.note(`Its context "${name}" is no earlier task, and is left out.`, key);
    }
  }
  withholdUnwanted(draft, tasks, (key) => stageOf.get(foldWord(key)));
  for (const agent of draft.agents) if (!stages.includes(agent)) draft.link(lead, agent, 'delegate');
  return lead;
}

function underManager(draft: Draft, { settings }: Crew, tasks: Task[], named?: Agent): Agent {
  const manager =
    named ??
    draft.add('manager', { name: 'Manager', model: llmOf(draft, 'manager', settings, 'manager_llm') });
  manager.instructions = paragraphs(
    manager.instructions,
    'Have your teammates do the tasks below, in order. Tell each all that it needs, and answer with the result of the last.',
  );
  for (const task of tasks) {
    const context = contextOf(task.fields)?.map((name) => `"${name}"`);
    const shown = context?.length ? `only the results of ${context.join(', ')}` : 'no earlier result';
    assign(draft, manager, task, task.owner, context ? [`Pass on ${shown} for it.`] : []);
  }
  for (const agent of draft.agents) draft.link(manager, agent, 'delegate');
  return manager;
}

function declareInputs(draft: Draft, defaults: Record<string, unknown>): void {
  const names = placeholdersIn(draft.agents);
  const given = new Map(Object.entries(defaults));
  const inputs = names.map((name) => {
    const value = given.get(name) ?? undefined;
    return [
      name,
      value === undefined ? {} : { default: typeof value === 'string' ? value : JSON.stringify(value) },
    ];
  });
  if (names.length > 0) draft.rest.inputs = Object.fromEntries(inputs);
  for (const name of given.keys())
    if (!names.includes(name)) draft.note(`The input "${name}" is used nowhere, and is left out.`);
}

export function crewAsTeam(draft: Draft, crew: Crew): Draft {
  const { settings } = crew;
  const members = crew.agents.map(([key, fields]) => ({ key, ...addAgent(draft, key, fields) }));
  const find = (name = ''): Agent | undefined =>
    members.find(({ key, agent }) => name && [key, agent.name ?? ''].map(foldWord).includes(foldWord(name)))
      ?.agent;
  const process = settings.text('process')?.toLowerCase() ?? 'sequential';
  if (!['sequential', 'hierarchical'].includes(process))
    settings.refuse('process', 'must be sequential or hierarchical');

  const tasks = crew.tasks.map(([key, fields]): Task => {
    const name = fields.text('agent');
    const owner = find(name);
    if (!owner && (name || process === 'sequential'))
      draft.note(`It names ${name ? `the unknown agent "${name}"` : 'no agent'}, so the lead has it.`, key);
    return { key, fields, owner };
  });
  const lead =
    process === 'sequential'
      ? inSequence(draft, tasks)
      : underManager(draft, crew, tasks, find(nameOfCode(settings.get('manager_agent') ?? '')));
  draft.lead = lead.id;

  // Asking an agent in mid-pipeline would set off the rest of the pipeline.
  const passesOn = new Set(draft.edges.flatMap(({ from, kind }) => (kind === 'next' ? from : [])));
  for (const { agent } of members.filter(({ delegates }) => delegates)) {
    for (const other of draft.agents.filter((one) => one !== agent && one !== lead)) {
      if (!passesOn.has(other.id)) draft.link(agent, other, 'delegate');
    }
    if (passesOn.size > 0)
      draft.note('It may delegate only to agents whose result is not passed on.', agent.id);
  }
  declareInputs(draft, settings.child('inputs').raw);
  draft.noteUnused(settings.unused(...COSMETIC), 'The crew');
  draft.shareModel();
  return draft;
}
