import { delegation, isSuccess, problemOf, responseOf } from '../../domain/messages';
import { findNamed, listAgents } from '../../domain/names';
import { ProblemError, fail, problem } from '../../domain/problem';
import { isRecord } from '../../domain/record';
import { checkArguments } from '../../models/arguments/check';
import { repairArguments } from '../../models/arguments/repair';
import { propertiesOf } from '../../models/repair';
import type { Knowledge, SeenFile } from '../../protocol/events/seen';
import type { StepOutcome } from '../../protocol/events/step';
import type { Teammate } from '../../protocol/frames/agent';
import type { Problem, Result } from '../../protocol/problem';
import type { JsonSchema, ToolCall, ToolSpec } from '../../protocol/team/model';
import { READ_DOCUMENT, type SkillCatalog, type SkillInfo } from '../../protocol/team/skill';
import { backgroundTools } from '../commands/tools';
import type { Sighting } from '../context/seen';
import { memoryTools } from '../memory/tools';
import { mergeBeforeHandoff } from '../own-copy/merge';
import type { AgentSkills } from '../skills';
import type { TaskConnection } from '../task-connection';
import { inFileOrder } from './call-order';
import { ASK, CHECK, HANDOFF } from './names';
import { Progress } from './progress';
import { refuseChangeOfTests } from './protected-tests';
import { succeeded } from './results';
import { keysOf } from './step-keys';
import { type Asking, TASK_ALONE, type TeamTool, teamTools } from './team-tools';
import { TeamworkClient } from './teamwork';
import { callUnasked } from './unasked-call';

/** The calls that a model chose in one reply. */
export interface Round {
  /** The model call that chose them. */
  stepId: string;
  calls: ToolCall[];
  /** The token limit may have taken the end of their arguments. */
  cutShort?: boolean;
  /** They are the steps of a plan. */
  planned?: boolean;
}

interface RunningRound extends Round {
  /** What the model had seen when it chose the calls. */
  knowledge(): Knowledge;
}

/** A call by the tool that it comes down to, with its arguments mended. */
interface Meaning extends ToolCall {
  tool?: TeamTool;
  skill?: SkillInfo;
}

/** Teammates are shown as an enum, but the engine resolves them: it knows display names, and who has joined. */
function withAnyTarget(schema: JsonSchema): JsonSchema {
  const properties = propertiesOf(schema);
  return 'target_agent_id' in properties
    ? { ...schema, properties: { ...properties, target_agent_id: { type: 'string' } } }
    : schema;
}

/** The tools of one task: which are on offer, and running each call as a step. */
export class Toolbox {
  readonly progress: Progress;
  private readonly tools: TeamTool[];

  private constructor(
    readonly connection: TaskConnection,
    private readonly runner: AgentSkills,
    private catalog: SkillCatalog,
  ) {
    this.progress = new Progress(connection.request, connection.brief);
    this.tools = teamTools(connection.brief, this.progress, (stepId, given) => this.ask(stepId, given));
    this.tools.push(...backgroundTools(connection, this.progress));
    // A skill of the same name keeps it.
    this.tools.push(...memoryTools(connection).filter(({ spec }) => !this.skill(spec.name).ok));
  }

  static async open(connection: TaskConnection, runner: AgentSkills): Promise<Toolbox> {
    const catalog = await runner.list(connection.brief.agent, connection.brief.skills);
    for (const { name, problem: cause } of catalog.faults) {
      await connection.call('warn', {
        key: `skill ${name}`,
        code: cause.code,
        message: `It works without "${name}". ${cause.message}`,
      });
    }
    return new Toolbox(connection, runner, catalog);
  }

  get skills(): SkillInfo[] {
    return this.catalog.skills;
  }

  hasBuiltIn(skill: string): boolean {
    return this.skills.some(({ name, source }) => name === skill && source === 'builtin');
  }

  add(tool: TeamTool): void {
    this.tools.push(tool);
  }

  /** It can still be called. */
  withdraw(name: string): void {
    for (const tool of this.tools) if (tool.spec.name === name) tool.shown = () => false;
  }

  names(isNative = false): string[] {
    return this.specs(isNative).map(({ name }) => name);
  }

  /** The tools that the model is told of. */
  specs(isNative = false): ToolSpec[] {
    const skills = this.skills.map(({ name, description, parameters }) => ({
      name,
      description,
      parameters,
    }));
    return [...this.tools.filter((tool) => tool.shown(isNative)).map(({ spec }) => spec), ...skills];
  }

  skill(name: string): Result<SkillInfo> {
    const skill = findNamed(name, this.skills, (one) => [one.name]);
    if (skill) return { ok: true, value: skill };
    const known = this.skills.map((one) => one.name).join(', ') || 'none';
    const missing = problem(
      'skill_missing',
      `${this.connection.brief.agent.id} has no skill "${name}". Its skills: ${known}.`,
    );
    return { ok: false, problem: this.faultOf(name) ?? missing };
  }

  /** A call by a teammate's name asks that teammate. An exact name of either kind wins over a near one. */
  meaningOf(call: ToolCall): Meaning {
    const all = [
      ...this.tools.map((tool) => ({ tool, spec: tool.spec })),
      ...this.skills.map((skill) => ({ skill, spec: skill })),
    ];
    const found = findNamed(call.name, all, ({ spec }) => [spec.name]);
    const mate = found?.spec.name === call.name ? undefined : this.progress.teammate(call.name);
    if (mate && (!found || [mate.id, mate.name].includes(call.name))) return this.asking(mate, call);
    if (!found) return call;
    const { spec, ...which } = found;
    return { ...which, name: spec.name, arguments: repairArguments(call.arguments, spec.parameters) };
  }

  /** The outcomes are then in `progress`. A plan whose steps build on each other ends at its first failure. */
  async runRound(chosen: Round, filesSeen: (sightings: Sighting[]) => SeenFile[]): Promise<void> {
    const { sightings } = this.progress;
    const before = sightings.length;
    const canRead = this.hasBuiltIn(READ_DOCUMENT);
    const round = { ...chosen, knowledge: () => ({ files: filesSeen(sightings.slice(0, before)), canRead }) };
    this.progress.beginRound(round.planned === true);
    const independent = (call: ToolCall): boolean => {
      const meaning = this.meaningOf(call);
      return meaning.name === ASK && !this.progress.shares(this.progress.teammateOf(meaning));
    };
    const inTurn = round.planned && !round.calls.every(independent);
    await (inTurn ? this.runInTurn(round) : this.runTogether(round));
    // An MCP server may change its tools at any call.
    if (this.progress.lastRound.some(({ skill }) => skill?.source === 'mcp'))
      this.catalog = await this.runner.list(this.connection.brief.agent, this.connection.brief.skills);
  }

  /** For a call that no model chose. */
  run(stepId: string, call: ToolCall): Promise<StepOutcome> {
    return this.runStep(stepId, this.meaningOf(call));
  }

  /** For a skill call that is Muster's own doing. It is no part of `progress`, and the loop guards pass over it. */
  runUnasked(
    stepId: string,
    call: ToolCall,
    recover?: (error: unknown) => StepOutcome,
  ): Promise<StepOutcome> {
    return callUnasked(this.connection, this.runner, stepId, call, recover);
  }

  private async runInTurn(round: RunningRound): Promise<void> {
    for (const [at, call] of round.calls.entries()) {
      const meaning = this.meaningOf(call);
      const outcome = await this.runStep(`${round.stepId}.${at}`, meaning, round);
      this.progress.add({ ...meaning, outcome });
      if (!succeeded(outcome)) break;
    }
  }

  /** A handoff goes last, because it ends the task. */
  private async runTogether(round: RunningRound): Promise<void> {
    const meanings = round.calls.map((call) => this.meaningOf(call));
    const run = (meaning: Meaning, at: number): Promise<StepOutcome> =>
      this.runStep(`${round.stepId}.${at}`, meaning, round);
    const others = await inFileOrder(
      meanings,
      this.connection.brief.skills.setup.workspace,
      async (meaning, at) => (meaning.name === HANDOFF ? undefined : run(meaning, at)),
    );
    const done: (Meaning & { outcome: StepOutcome })[] = [];
    for (const [at, meaning] of meanings.entries())
      done.push({ ...meaning, outcome: others[at] ?? (await run(meaning, at)) });
    for (const call of done) this.progress.add(call);
  }

  private runStep(stepId: string, meaning: Meaning, round?: RunningRound): Promise<StepOutcome> {
    const { connection } = this;
    const { tool, skill, name, arguments: given } = meaning;
    return connection[tool && name === ASK ? 'sendingStep' : 'step'](
      stepId,
      { kind: 'tool', name, arguments: given, skill: skill && true },
      async () => {
        // Mended JSON can hide that its end is missing, and half a text must not pass for the whole.
        if (round?.cutShort)
          fail('invalid_call', 'Your call was cut off at the token limit. Make it shorter.');
        const team = new TeamworkClient(connection, stepId);
        if (tool) {
          const unasked = name === HANDOFF ? this.progress.unasked() : [];
          if (unasked.length > 0) fail('invalid_call', `You must ask ${listAgents(unasked)} first.`);
          const checked = checkArguments(name, given, withAnyTarget(tool.spec.parameters));
          if (name === HANDOFF) await mergeBeforeHandoff(connection, stepId);
          return { kind: 'result', result: (await tool.run(checked as never, team, stepId)) ?? null };
        }
        if (!skill) throw new ProblemError(this.faultOf(name) ?? this.noSuchTool(name));
        const checked = checkArguments(name, given, skill.parameters);
        refuseChangeOfTests(connection.brief, skill, checked);
        return this.runner.run(connection, stepId, skill, checked, team, round?.knowledge);
      },
    );
  }

  /** Sends a model's request and waits. Gives the result that the model reads. */
  private async ask(stepId: string, { target_agent_id: to, task, timeout = 0 }: Asking): Promise<unknown> {
    if (task.trim() === '') fail('invalid_call', '"task" is empty. Say what the teammate should do.');
    const body = delegation(task, 'task', { context: this.progress.sharedWith(to) });
    const { id, reply } = await this.connection.sendMessage(stepId, keysOf(stepId)(to, body), to, body, {
      wait: true,
      timeout_seconds: timeout > 0 ? timeout : undefined,
    });
    if (!reply) {
      const response = `No answer yet. Collect it with ${CHECK}.`;
      return { success: false, response, request_id: id, error: 'timeout' };
    }
    const error = isSuccess(reply) ? null : problemOf(reply).code;
    return { success: !error, response: responseOf(reply), request_id: id, error, note: reply.content.note };
  }

  private asking({ id }: Teammate, call: ToolCall): Meaning {
    const given = repairArguments(call.arguments, TASK_ALONE);
    return this.meaningOf({ name: ASK, arguments: { ...(isRecord(given) && given), target_agent_id: id } });
  }

  private noSuchTool(name: string): Problem {
    const names = this.names().join(', ');
    const usable = names ? `Use one of: ${names}, or answer.` : 'You have no tools, so answer.';
    return problem('invalid_call', `There is no tool "${name}". ${usable}`);
  }

  private faultOf(name: string): Problem | undefined {
    return this.catalog.faults.find((fault) => fault.name === name)?.problem;
  }
}
