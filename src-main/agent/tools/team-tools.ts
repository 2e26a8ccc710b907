// The tools with which a model works with its team. Their wording is short, because small models read it each round.
import { planProgress } from '../../domain/features/plans';
import { fail } from '../../domain/problem';
import { hasAbility, asksWithoutEdge } from '../../domain/team/agents';
import { PLAN_MAX, PLAN_STATUSES, type PlanSteps, UPDATE_PLAN } from '../../protocol/events/plan';
import type { Brief, Teammate } from '../../protocol/frames/agent';
import { SearchQuery } from '../../protocol/frames/registry';
import type { JsonSchema, ToolSpec } from '../../protocol/team/model';
import type { Ability } from '../../protocol/team/team';
import type { VoteOptions } from '../../skills/api';
import { ASK, CHECK, HANDOFF, SEARCH_AGENTS, VOTE } from './names';
import type { Progress } from './progress';
import type { TeamworkClient } from './teamwork';

/** A model that asks again about a pending request is kept waiting, so that it does not use up its rounds. */
const RECHECK_WAIT_SECONDS = 30;
/** Past this many teammates, a model finds one more easily by searching. */
const SEARCH_FROM = 9;

export interface TeamTool {
  spec: ToolSpec;
  /** A tool that is usable but would only distract is not shown to the model. */
  shown(isNative: boolean): boolean;
  /** The arguments have been checked against the spec. */
  run(given: never, team: TeamworkClient, stepId: string): Promise<unknown>;
}

export interface Asking {
  target_agent_id: string;
  task: string;
  timeout?: number;
}

type SendRequest = (stepId: string, given: Asking) => Promise<unknown>;

const text = (description: string): JsonSchema => ({ type: 'string', description });
const texts = (description: string): JsonSchema => ({
  type: 'array',
  items: { type: 'string' },
  description,
});
const number = (description: string): JsonSchema => ({ type: 'number', description });
const oneOf = (options: string[]): JsonSchema => ({ type: 'string', enum: options });

function object(required: Record<string, JsonSchema>, optional: Record<string, JsonSchema> = {}): JsonSchema {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}

function tool<Given>(
  name: string,
  description: string,
  parameters: JsonSchema,
  run: (given: Given, team: TeamworkClient) => Promise<unknown>,
  shown = (): boolean => true,
): TeamTool {
  return { spec: { name, description, parameters }, run, shown };
}

function target(teammates: Teammate[] | 'anyone'): JsonSchema {
  return { ...text('teammate id'), ...(teammates !== 'anyone' && { enum: teammates.map(({ id }) => id) }) };
}

/** The arguments of a call that names a teammate in place of a tool. */
export const TASK_ALONE: JsonSchema = {
  ...object({ task: { type: 'string' } }),
  additionalProperties: false,
};

function askSpec(teammates: Teammate[] | 'anyone', optional: Record<string, JsonSchema> = {}): ToolSpec {
  const task = text('the request, in full sentences');
  const parameters = object({ target_agent_id: target(teammates), task }, optional);
  return { name: ASK, description: 'Ask a teammate, and wait for the answer.', parameters };
}

function askingTools({ agent, delegates }: Brief, progress: Progress, sendRequest: SendRequest): TeamTool[] {
  const anyone = asksWithoutEdge(agent);
  if (!anyone && delegates.length === 0) return [];
  const ask: TeamTool = {
    spec: askSpec(anyone ? 'anyone' : delegates, { timeout: number('seconds; usually left out') }),
    shown: () => true,
    run: (given: Asking, _, stepId) => sendRequest(stepId, given),
  };
  const check = tool<{ request_id: string }>(
    CHECK,
    'Collect the late answer to a request that timed out.',
    object({ request_id: text('from the request') }),
    ({ request_id }, team) =>
      team.check(request_id, progress.checked.has(request_id) ? RECHECK_WAIT_SECONDS : undefined),
    () => progress.timedOut,
  );
  const search = tool<SearchQuery>(
    SEARCH_AGENTS,
    'Find agents that can do something.',
    object(
      { capability_name: text('what is needed') },
      { limit: { type: 'integer' }, similarity_threshold: number('0 to 1') },
    ),
    async (query, team) => {
      const found = await team.search(query);
      return { agent_ids: found.agents.map(({ agent_id }) => agent_id), ...found };
    },
    () => anyone || delegates.length >= SEARCH_FROM,
  );
  return [ask, check, search];
}

function handoffTools({ handoffs }: Brief): TeamTool[] {
  const handoff = tool<{ target_agent_id: string; message?: string }>(
    HANDOFF,
    'Pass the whole task to a teammate, who answers in your place.',
    object({ target_agent_id: target(handoffs) }, { message: text('replaces the request') }),
    ({ target_agent_id, message }, team) => team.handoff(target_agent_id, message),
  );
  return handoffs.length > 0 ? [handoff] : [];
}

type Goal = { goal: string; context?: string };

function abilityTools({ topics, delegates, agent }: Brief, progress: Progress): Record<Ability, TeamTool[]> {
  const goal = { goal: text('what to do') };
  const context = { context: text('what the helper must know') };
  const helpers = tool<Partial<Goal> & { tasks?: Goal[] }>(
    'delegate_task',
    'Start short-lived helpers with your skills and a clean context. Give one goal, or several tasks.',
    object({}, { ...goal, ...context, tasks: { type: 'array', items: object(goal, context) } }),
    async ({ tasks, ...one }, team) => {
      if (tasks?.length) return { results: await team.helpers(tasks) };
      if (!one.goal) fail('invalid_call', 'Give "goal", or "tasks" with a goal each.');
      return { results: await team.helpers([{ goal: one.goal, context: one.context }]) };
    },
  );
  const broadcast = tool<{ topic: string; message: string }>(
    'broadcast',
    "Tell a topic's subscribers something. They do not reply.",
    object({ topic: oneOf(topics), message: text('what to tell') }),
    async ({ topic, message }, team) => ({ told: await team.broadcast(topic, message) }),
  );
  const readNotes = tool('read_notes', "Read the team's shared notes.", object({}), async (_, team) => ({
    notes: await team.readNotes(),
  }));
  const writeNote = tool<{ key: string; text: string }>(
    'write_note',
    'Write or replace a shared note.',
    object({ key: text('its title'), text: text('its content') }),
    (note, team) => team.writeNote(note.key, note.text).then(() => ({ written: note.key })),
  );
  const vote = tool<VoteOptions>(
    VOTE,
    'Put options to a vote of your teammates.',
    object(
      { question: text('what to decide'), options: texts('two or more') },
      {
        voters: texts('teammate ids; all by default'),
        quorum: { type: 'integer' },
        deadline_seconds: { type: 'number' },
        on_tie: oneOf(['no_decision', 'first_option']),
        on_silence: oneOf(['abstain', 'first_option']),
      },
    ),
    // A small model leaves the facts out of its question. Voters see the request, but not each other's answers.
    (options, team) =>
      team.vote(options, (voter) => (progress.planned ? progress.requestFor(voter) : undefined)),
  );
  const askUser = tool<{ question: string; options?: string[] }>(
    'ask_user',
    'Ask the user something that only they can know.',
    object({ question: text('the question') }, { options: texts('suggested answers') }),
    async ({ question, options }, team) => ({ answer: await team.askUser(question, options) }),
  );
  const planStep = object({
    text: { type: 'string', minLength: 1, maxLength: PLAN_MAX.chars },
    status: oneOf([...PLAN_STATUSES]),
  });
  const plan = tool<{ steps: PlanSteps }>(
    UPDATE_PLAN,
    'Show the user your plan for long work, as a checklist. Give all of it each time.',
    object({ steps: { type: 'array', items: planStep, maxItems: PLAN_MAX.steps } }),
    async (given, team) => {
      const steps = given.steps.map(({ text, status }) => ({ text, status }));
      await team.setPlan(steps);
      return `The plan is shown: ${planProgress(steps)}.`;
    },
  );
  return {
    helpers: [helpers],
    broadcast: topics.length > 0 ? [broadcast] : [],
    notes: [readNotes, writeNote],
    vote: delegates.length > 0 || agent.reach === 'registry' ? [vote] : [],
    ask_user: [askUser],
    // It widens whom the asking tools reach.
    other_teams: [],
    plan: [plan],
    project: [],
    // The engine says in the brief who has it.
    memory: [],
  };
}

export function teamTools(brief: Brief, progress: Progress, sendRequest: SendRequest): TeamTool[] {
  const byAbility = Object.entries(abilityTools(brief, progress)) as [Ability, TeamTool[]][];
  return [
    ...askingTools(brief, progress, sendRequest),
    ...handoffTools(brief),
    ...byAbility.flatMap(([ability, tools]) => (hasAbility(brief.agent, ability) ? tools : [])),
  ];
}
