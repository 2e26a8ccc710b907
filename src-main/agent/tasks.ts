import { replyTo } from '../bus/ids';
import type { Link, Receivers } from '../bus/local';
import { asText, failure, inform, isSuccess, parametersOf, refusal, textOf } from '../domain/messages';
import { ProblemError, fail, toProblem } from '../domain/problem';
import { isStandIn } from '../domain/team/agents';
import { innerId } from '../domain/team/subteams';
import { propertiesOf, requiredOf } from '../models/repair';
import type { EngineFrame } from '../protocol/frames/agent';
import type { Body } from '../protocol/hiacp';
import type { JsonSchema } from '../protocol/team/model';
import type { CodingAgent } from './acp/task';
import { Conversation } from './conversation';
import { AgentLoop } from './loop';
import { addressedTo } from './prompts/assignment';
import { warnOfLateFiles, withAttachedFiles } from './prompts/attached-files';
import { withDiff } from './prompts/review-diff';
import type { AgentSkills } from './skills';
import { TaskConnection } from './task-connection';
import { HANDOFF } from './tools/names';
import { TeamworkClient } from './tools/teamwork';
import { Toolbox } from './tools/toolbox';
import { Verifier } from './verifier';

/** Serves one request, and ends it with one reply unless it is handed off or taken away. */
async function serve(
  connection: TaskConnection,
  skills: AgentSkills,
  coder: () => Promise<CodingAgent>,
): Promise<void> {
  const reply = (body: Body, inbox_read?: number): Promise<'sent' | 'unread'> =>
    connection.call('reply', { message: replyTo(connection.request, 'final', body, Date.now()), inbox_read });
  try {
    if (connection.request.performative === 'DELEGATE_TASK') connection.report('accept', {});
    if (isStandIn(connection.brief.agent))
      return void (await reply(await (await import('./stand-in')).standIn(connection)));
    const fact = connection.request.performative === 'QUERY_REF' && (await lookUp(connection, skills));
    if (fact) return void (await reply(fact));
    if (connection.brief.acp) return await (await coder()).serve(connection, connection.brief.acp);
    const toolbox = await Toolbox.open(connection, skills);
    const assignment = await withDiff(addressedTo(connection.brief.agent, connection.request), toolbox);
    // A verdict, a vote, a question and a single skill call are no work that a command could verify.
    const isWork = connection.request.performative === 'DELEGATE_TASK' && !assignment.options;
    const mayChange = isWork && !connection.brief.read_only;
    const verifier = mayChange ? Verifier.of(connection, skills, toolbox.progress) : undefined;
    const direct = await withoutModel(connection, toolbox);
    // Without a model, nobody could mend a failure.
    if (direct && isSuccess(direct)) await verifier?.objection(0, 0);
    if (direct) return void (await reply(direct));

    const conversation = new Conversation(connection, await withAttachedFiles(assignment, toolbox));
    const loop = new AgentLoop({ connection, assignment, conversation, toolbox, verifier });
    for (;;) {
      const body = await loop.answer();
      await warnOfLateFiles(toolbox);
      // A later recorded step means that this answer was held back before the restart, too.
      if (!conversation.isReplaying() && (await reply(body, conversation.inboxRead)) === 'sent') return;
    }
  } catch (error) {
    await reply(failure(toProblem(error)));
  }
}

async function withoutModel(connection: TaskConnection, toolbox: Toolbox): Promise<Body | undefined> {
  const { request, brief } = connection;
  if (brief.agent.team) return handToInnerLead(connection, toolbox);
  if (request.performative === 'REQUEST') {
    const name = asText(request.content.skill);
    const skill = toolbox.skill(name);
    return skill.ok ? runSkill(toolbox, name, request.content.parameters) : refusal(skill.problem);
  }
  if (!brief.agent.coordinator) return undefined;
  const skill = toolbox.skill(brief.agent.coordinator);
  if (!skill.ok) return failure(skill.problem);
  return runSkill(toolbox, skill.value.name, coordinatorArguments(request, skill.value.parameters));
}

/** A node that stands for a team has one handoff edge, to that team's lead. */
function handToInnerLead({ brief: { agent, handoffs } }: TaskConnection, toolbox: Toolbox): Promise<Body> {
  const lead = handoffs.find(({ id }) => id.startsWith(innerId(agent.id, '')));
  if (!lead) fail('team_invalid', `The team "${agent.id}" was added after this run began.`);
  return runSkill(toolbox, HANDOFF, { target_agent_id: lead.id });
}

async function runSkill(toolbox: Toolbox, name: string, parameters: unknown): Promise<Body> {
  const outcome = await toolbox.run('skill', { name, arguments: parameters });
  if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
  return inform(outcome.kind === 'result' ? outcome.result : null);
}

/** The request's parameters that the skill knows. The task's text goes to its first text parameter still unset. */
function coordinatorArguments(request: Body, schema: JsonSchema): Record<string, unknown> {
  const properties = propertiesOf(schema);
  const known = Object.fromEntries(
    Object.entries(parametersOf(request)).filter(([key]) => key in properties),
  );
  const slot = [...requiredOf(schema), ...Object.keys(properties)].find(
    (key) => !(key in known) && (properties[key]?.type ?? 'string') === 'string',
  );
  return 'task' in known || slot === undefined ? known : { ...known, [slot]: textOf(request) };
}

/** Answers the queries that are plain facts. Any other goes to the model. */
async function lookUp(connection: TaskConnection, runner: AgentSkills): Promise<Body | undefined> {
  // A node that stands for a team passes every request on.
  if (connection.brief.agent.team) return undefined;
  const [, subject, key] =
    /^(capabilities$|status|note)(?::\s*(.+))?$/is.exec(textOf(connection.request).trim()) ?? [];
  const team = new TeamworkClient(connection, 'query');
  switch (subject?.toLowerCase()) {
    case 'capabilities': {
      const { skills } = await Toolbox.open(connection, runner);
      return inform(skills.map(({ name, description }) => ({ name, description })));
    }
    case 'status':
      return inform(key ? await team.check(key) : 'online');
    case 'note':
      return inform(new Map(Object.entries(await team.readNotes())).get(key ?? '') ?? null);
    default:
      return undefined;
  }
}

/** The tasks that an agent serves at once. */
export class Tasks {
  private readonly connections = new Map<string, TaskConnection>();
  private coder?: Promise<CodingAgent>;

  readonly receivers: Pick<Receivers, 'task' | 'inbox' | 'drop'> = {
    task: (frame) => this.start(frame),
    inbox: ({ run_id, task_id, message }) =>
      this.connections.get(`${run_id}/${task_id}`)?.brief.inbox.push(message),
    drop: ({ run_id, task_id }) => {
      this.connections.get(`${run_id}/${task_id}`)?.drop();
      this.connections.delete(`${run_id}/${task_id}`);
    },
  };

  constructor(
    private readonly link: Pick<Link, 'call' | 'send'>,
    private readonly skills: AgentSkills,
    private readonly complain: (text: string) => void,
  ) {}

  dropAll(): void {
    for (const connection of this.connections.values()) connection.drop();
    this.connections.clear();
  }

  /** Ends the programs that its tasks have started. */
  async close(): Promise<void> {
    await (await this.coder)?.close();
  }

  private start({ run_id, message, brief }: Extract<EngineFrame, { type: 'task' }>): void {
    const key = `${run_id}/${message.message_id}`;
    if (this.connections.has(key)) return;
    const connection = new TaskConnection(this.link, run_id, message, brief);
    this.connections.set(key, connection);
    const coder = (): Promise<CodingAgent> =>
      (this.coder ??= import('./acp/task').then(({ CodingAgent }) => new CodingAgent(this.skills)));
    serve(connection, this.skills, coder).catch((error: unknown) => {
      if (!connection.signal.aborted)
        this.complain(`Task ${message.message_id}: ${toProblem(error).message}`);
    });
  }
}
