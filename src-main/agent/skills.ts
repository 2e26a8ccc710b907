import { textOf } from '../domain/messages';
import { ProblemError, toProblem } from '../domain/problem';
import { redact } from '../domain/secrets/redact';
import { skillsOf } from '../domain/team/agents';
import type { Preview } from '../protocol/events/approval';
import type { Confinement } from '../protocol/events/mode';
import type { Knowledge } from '../protocol/events/seen';
import type { StepOutcome } from '../protocol/events/step';
import type { SkillAccess } from '../protocol/frames/agent';
import type { SkillCatalog, SkillFault, SkillInfo, SkillSetup } from '../protocol/team/skill';
import type { Agent } from '../protocol/team/team';
import type { Teamwork } from '../skills/api';
import type { BackgroundOrder, ChangeRecord, SkillRunner, SkillRunnerOptions } from '../skills/runner';
import { BackgroundCommands } from './commands/background';
import { capabilitiesOf } from './model/capabilities';
import { IN_OWN_COPY, setupInCopy } from './own-copy/place';
import type { TaskConnection } from './task-connection';
import { ATTACHED_STEP } from './tools/names';

function withSetting(setup: SkillSetup, skill: string, values: SkillSetup['settings'][string]): SkillSetup {
  return { ...setup, settings: { ...setup.settings, [skill]: { ...setup.settings[skill], ...values } } };
}

/** A built-in skill's pages follow the model's context, unless the user has given their size. */
async function withPageSize(
  connection: TaskConnection,
  { name, source, settings }: SkillInfo,
  setup: SkillSetup,
): Promise<SkillSetup> {
  if (source !== 'builtin' || !settings.page_chars) return setup;
  return withSetting(setup, name, {
    page_chars: (await capabilitiesOf(connection)).pageChars,
    ...setup.settings[name],
  });
}

function changesOf(connection: TaskConnection, step_id: string): ChangeRecord {
  return {
    list: () => connection.call('list_changes', {}),
    diff: (change) => connection.call('diff_changes', { change }),
    undo: (request) => connection.call('undo_change', { step_id, ...request }),
  };
}

async function embedderFor(connection: TaskConnection) {
  const model = await connection.call('embedding_model', {});
  return model ? (await import('../models/embedder')).embedderOf(model) : undefined;
}

/** This agent's skills. An agent without any never loads the code that runs them. */
export class AgentSkills {
  readonly background = new BackgroundCommands();
  private started?: Promise<SkillRunner>;

  constructor(private readonly options: SkillRunnerOptions) {}

  /** Never rejects: whatever cannot be loaded is among the faults. */
  async list(agent: Agent, { setup, unavailable }: SkillAccess): Promise<SkillCatalog> {
    const named = skillsOf(agent);
    const lacking = new Map(Object.entries(unavailable));
    const wanted = named.filter((name) => !lacking.has(name));
    const faults = named.flatMap((name): SkillFault[] => {
      const problem = lacking.get(name);
      return problem ? [{ name, source: 'module', problem }] : [];
    });
    if (wanted.length === 0) return { skills: [], faults };
    try {
      const catalog = await (await this.runner()).list(setup, wanted);
      return { skills: catalog.skills, faults: [...faults, ...catalog.faults] };
    } catch (error) {
      const problem = toProblem(error, 'skill_load_failed');
      return {
        skills: [],
        faults: [...faults, ...wanted.map((name): SkillFault => ({ name, source: 'module', problem }))],
      };
    }
  }

  /**
   * The engine decides whether the code may run: the user may have to approve it, or say what a crash left.
   * `ofModel` is given for a call of the task's model, and tells what that has seen of files.
   */
  async run(
    connection: TaskConnection,
    step_id: string,
    skill: SkillInfo,
    given: Record<string, unknown>,
    team: Teamwork,
    ofModel?: () => Knowledge,
  ): Promise<StepOutcome> {
    const { agent, skills: access } = connection.brief;
    const inCopy = await setupInCopy(connection, step_id, skill.effect !== 'read');
    const setup = inCopy ?? access.setup;
    const forModel = ofModel !== undefined || step_id.startsWith(ATTACHED_STEP);
    const call = {
      name: skill.name,
      arguments: given,
      agentId: agent.id,
      task: textOf(connection.request),
      step: { run_id: connection.runId, task_id: connection.request.message_id, step_id },
      setup: forModel ? await withPageSize(connection, skill, setup) : setup,
      knowledge:
        skill.effect === 'read'
          ? undefined
          : (ofModel?.() ?? { files: connection.brief.seen_files ?? [], canRead: false }),
      willRead: (path: string, local_only: boolean) =>
        connection.call('read_private', { step_id, path, local_only }),
      warn: (text: string) => connection.warnOnce('not_read', redact(text, access.secrets)),
      // An agent that relays passes the result on as text, as does one that is asked to run a skill.
      seesPictures: async () =>
        forModel && !(ofModel && agent.relay) && (await capabilitiesOf(connection)).vision,
      embedder: () => embedderFor(connection),
      changes: changesOf(connection, step_id),
      signal: connection.signal,
    };
    const runner = await this.runner();
    const output = connection.outputOf(step_id);
    try {
      const reach = (await import('../skills/outbound')).reachOf(skill, given, call.setup);
      let approved: Preview | undefined;
      let holdsLocalOnly = false;
      let network: number | undefined;
      let confined: Confinement | undefined;
      for (let allowed = false; !allowed;) {
        // A call that has run before was approved then, and its preview may no longer apply to what it changed.
        const preview = connection.recorded(step_id)?.attempts ? undefined : await runner.preview(call);
        if (preview && inCopy) preview.note = [IN_OWN_COPY, preview.note].filter(Boolean).join(' ');
        const verdict = await connection.call('authorize', {
          step_id,
          effect: skill.effect,
          preview,
          ...reach,
        });
        if (!verdict.run && verdict.outcome) return verdict.outcome;
        if (verdict.run && verdict.one_host)
          call.setup = withSetting(call.setup, skill.name, { one_host: true });
        holdsLocalOnly = verdict.run && verdict.local_only === true;
        confined = verdict.run ? verdict.confined : undefined;
        network = verdict.run ? verdict.network : undefined;
        approved = preview ?? connection.recorded(step_id)?.approval?.preview;
        allowed = verdict.run;
      }
      const inBackground = (order: BackgroundOrder) => this.background.start(connection, step_id, order);
      const commands = { network, onOutput: output.add, inBackground };
      const { result, files, seen, pictures } = await runner.execute(
        { ...call, approved, holdsLocalOnly, confined, commands },
        team,
      );
      return {
        kind: 'result',
        result: redact(result ?? null, access.secrets),
        files: files.length > 0 ? files : undefined,
        seen,
        pictures,
      };
    } catch (error) {
      throw new ProblemError(redact(toProblem(error, 'skill_failed'), access.secrets));
    } finally {
      output.end();
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.background.close(), this.started?.then((runner) => runner.close())]);
  }

  private runner(): Promise<SkillRunner> {
    this.started ??= import('../skills/create-runner').then(({ createSkillRunner }) =>
      createSkillRunner(this.options),
    );
    return this.started;
  }
}
