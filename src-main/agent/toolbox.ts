import { callsIn } from '../domain/parts';
import { isRecord, propertiesOf } from '../models/repair';
import type { Teammate } from '../protocol/bus';
import { asText, textOf } from '../protocol/hiacp';
import type { JsonSchema, ToolCall, ToolSpec } from '../protocol/model';
import { fold, listAgents, resolveAgent } from '../protocol/names';
import { type Problem, ProblemError, type Result, fail, problem } from '../protocol/problem';
import type { SkillCatalog, SkillInfo } from '../protocol/skill';
import type { StepOutcome } from '../protocol/step';
import { assignmentOf } from './assignment';
import type { Said } from './conversation';
import { LongTexts } from './long-texts';
import type { Session } from './session';
import type { AgentSkills } from './skills';
import { ASK, CHECK, HANDOFF, type Progress, TASK_ALONE, type TeamTool, teamTools } from './team-tools';
import { TeamworkClient } from './teamwork';
import { checkArguments, repairArguments } from './tools/arguments';

/** Teammates are shown as an enum, but the engine resolves them: it knows display names, and who has joined. */
function withAnyTarget(schema: JsonSchema): JsonSchema {
  const properties = propertiesOf(schema);
  return 'target_agent_id' in properties
    ? { ...schema, properties: { ...properties, target_agent_id: { type: 'string' } } }
    : schema;
}

/** The tools of one task: which are on offer, and running each call as a step. */
export class Toolbox implements Progress {
  timedOut = false;
  readonly checked = new Set<string>();
  readonly longTexts = new LongTexts();
  readonly skills: SkillInfo[];
  /** Whether its skills' results are its answer. */
  readonly relays: boolean;
  private readonly tools: TeamTool[];
  readonly asked = new Set<string>();
  private readonly answers: string[] = [];
  /** For each teammate who was asked: why it gave no answer, or null once it has given one or still may. */
  private readonly setbacks = new Map<Teammate, string | null>();

  private constructor(
    readonly session: Session,
    private readonly runner: AgentSkills,
    private readonly catalog: SkillCatalog,
  ) {
    this.tools = [...teamTools(session.brief, this), this.longTexts];
    this.skills = catalog.skills;
    const { agent } = session.brief;
    this.relays = agent.relay === true && this.skills.length > 0 && !assignmentOf(session.request).options;
  }

  static async open(session: Session, runner: AgentSkills): Promise<Toolbox> {
    const catalog = await runner.list(session.brief.agent, session.brief.skills);
    for (const { name, problem: cause } of catalog.faults) {
      await session.call('warn', {
        key: `skill ${name}`,
        code: cause.code,
        message: `It works without "${name}". ${cause.message}`,
      });
    }
    return new Toolbox(session, runner, catalog);
  }

  names(): string[] {
    return this.specs().map(({ name }) => name);
  }

  /** The tools that the model is told of. */
  specs(): ToolSpec[] {
    const skills = this.skills.map(({ name, description, parameters }) => ({
      name,
      description,
      parameters,
    }));
    return [...this.tools.filter((tool) => tool.shown()).map(({ spec }) => spec), ...skills];
  }

  has(name: string): boolean {
    return this.toolNamed(name) !== undefined || this.skill(name).ok;
  }

  /** The tool that a call comes down to, with its arguments mended. */
  meaningOf(call: ToolCall): ToolCall {
    const { name, given } = this.read(call);
    return { name, arguments: given };
  }

  /** A request that was refused or failed counts as made. Otherwise a task could never end without that teammate. */
  unasked(): Teammate[] {
    return this.session.brief.delegates.filter(({ id, required }) => required && !this.asked.has(id));
  }

  /** Tells the user of each required teammate that the answer had to do without. */
  async warnOfUnheard(): Promise<void> {
    for (const [{ id, name, required }, cause] of this.setbacks) {
      if (!required || cause === null) continue;
      await this.session.call('warn', {
        key: `required ${this.session.request.message_id} ${id}`,
        code: 'required_unanswered',
        message: `It answered without ${name}, who is required but gave no answer. ${cause}`,
      });
    }
  }

  /** When relays were asked and none had anything, these are the ones still to try. */
  untried(): Teammate[] {
    const relays = this.session.brief.delegates.filter(({ relay }) => relay);
    const missed = this.answers.length === 0 && relays.some(({ id }) => this.asked.has(id));
    return missed && !this.timedOut ? relays.filter(({ id }) => !this.asked.has(id)) : [];
  }

  sharedWith(target: string): string | undefined {
    if (!this.teammate(target)?.share_context) return undefined;
    return [`The overall request: ${textOf(this.session.request)}`, ...this.answers].join('\n\n');
  }

  skill(name: string): Result<SkillInfo> {
    const skill =
      this.skills.find((one) => one.name === name) ??
      this.skills.find((one) => fold(one.name) === fold(name));
    if (skill) return { ok: true, value: skill };
    const known = this.skills.map((one) => one.name).join(', ') || 'none';
    const missing = problem(
      'skill_missing',
      `${this.session.brief.agent.id} has no skill "${name}". Its skills: ${known}.`,
    );
    return { ok: false, problem: this.faultOf(name) ?? missing };
  }

  /** The calls of one reply run in parallel. A handoff goes last, because it ends the task. */
  async runRound({ stepId, reply }: Said, calls: ToolCall[]): Promise<StepOutcome[]> {
    const run = (call: ToolCall, at: number): Promise<StepOutcome> =>
      this.run(
        `${stepId}.${at}`,
        call,
        reply.cut_short && (callsIn(reply.parts).length === 0 || typeof call.arguments === 'string'),
      );
    const others = await Promise.all(
      calls.map(async (call, at) => (fold(call.name) === HANDOFF ? undefined : run(call, at))),
    );
    const outcomes: StepOutcome[] = [];
    for (const [at, call] of calls.entries()) outcomes.push(others[at] ?? (await run(call, at)));
    for (const [at, call] of calls.entries()) this.learn(call, outcomes[at]);
    return outcomes;
  }

  run(stepId: string, call: ToolCall, cutShort = false): Promise<StepOutcome> {
    const { tool, skill, name, given } = this.read(call);
    return this.session[tool && name === ASK ? 'sendingStep' : 'step'](
      stepId,
      { kind: 'tool', name, arguments: given, skill: skill && true },
      async () => {
        const team = new TeamworkClient(this.session, stepId);
        if (tool) {
          const unasked = name === HANDOFF ? this.unasked() : [];
          if (unasked.length > 0) fail('invalid_call', `You must ask ${listAgents(unasked)} first.`);
          const checked = checkArguments(name, given, withAnyTarget(tool.spec.parameters));
          return { kind: 'result', result: (await tool.run(checked as never, team)) ?? null };
        }
        const names = this.names().join(', ');
        const usable = names ? `Use one of: ${names}, or answer.` : 'You have no tools, so answer.';
        if (!skill)
          throw new ProblemError(
            this.faultOf(name) ?? problem('invalid_call', `There is no tool "${name}". ${usable}`),
          );
        // Mended JSON can hide that its end is missing, and half a file must not be written as the whole.
        if (cutShort) fail('invalid_call', 'Your call was cut off at the token limit. Make it shorter.');
        return this.runner.run(
          this.session,
          stepId,
          skill,
          checkArguments(name, given, skill.parameters),
          team,
        );
      },
    );
  }

  /** A call by a teammate's name asks that teammate. */
  private read(call: ToolCall): { tool?: TeamTool; skill?: SkillInfo; name: string; given: unknown } {
    const mate = this.has(call.name) ? undefined : this.teammate(call.name);
    if (mate) {
      const given = repairArguments(call.arguments, TASK_ALONE);
      return this.read({ name: ASK, arguments: { ...(isRecord(given) && given), target_agent_id: mate.id } });
    }
    const tool = this.toolNamed(call.name);
    const found = tool ? undefined : this.skill(call.name);
    const skill = found?.ok ? found.value : undefined;
    const spec = tool?.spec ?? skill;
    return {
      tool,
      skill,
      name: spec?.name ?? call.name,
      given: spec ? repairArguments(call.arguments, spec.parameters) : call.arguments,
    };
  }

  private toolNamed(name: string): TeamTool | undefined {
    return this.tools.find(({ spec }) => fold(spec.name) === fold(name));
  }

  private faultOf(name: string): Problem | undefined {
    return this.catalog.faults.find((fault) => fault.name === name)?.problem;
  }

  private teammate(name: unknown): Teammate | undefined {
    const found = resolveAgent(asText(name), this.session.brief.delegates);
    return found.ok ? found.value : undefined;
  }

  /** Works from outcomes alone, so that it learns the same from recorded steps as from new ones. */
  private learn(call: ToolCall, outcome?: StepOutcome): void {
    const { name, given } = this.read(call);
    if (outcome?.kind !== 'result' || !isRecord(outcome.result) || !isRecord(given)) return;
    if (name === CHECK) this.checked.add(asText(given.request_id));
    if (name !== ASK) return;
    const teammate = this.teammate(given.target_agent_id);
    const { success, error, response } = outcome.result;
    if (error === 'timeout') this.timedOut = true;
    if (success)
      this.answers.push(`From ${teammate?.name ?? asText(given.target_agent_id)}:\n${asText(response)}`);
    if (!teammate) return;
    this.asked.add(teammate.id);
    const heard = success || error === 'timeout' || this.setbacks.get(teammate) === null;
    this.setbacks.set(teammate, heard ? null : asText(response));
  }
}
