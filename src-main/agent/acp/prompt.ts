// One prompt to an outside coding agent: between two scans of the workspace, under the user's approvals.
import { join } from 'node:path';
import { ProblemError, problem, toProblem } from '../../domain/problem';
import { innerStepId } from '../../domain/run/step-ids';
import { nameOf } from '../../domain/team/agents';
import { commandLineOf } from '../../domain/team/coding-agents';
import { someOf } from '../../domain/words/figures';
import type { StepOutcome } from '../../protocol/events/step';
import type { AcpBrief } from '../../protocol/frames/agent';
import type { FileRef } from '../../protocol/hiacp';
import { DEFAULT_SILENT_SECONDS } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';
import { ACP_MAX, ACP_SESSION, type AcpSession } from '../../protocol/team/acp';
import type { SkillSetup } from '../../protocol/team/skill';
import { type Bounds, boundsOf } from '../../workspace/bounds';
import { noteChange } from '../../workspace/guards/code-changes';
import { openWorkspace } from '../../workspace/open';
import { type Author, type Difference, stepKey } from '../../workspace/versions/steps';
import { ChangeWatch } from '../../workspace/versions/watch';
import { IN_OWN_COPY } from '../own-copy/place';
import type { TaskConnection } from '../task-connection';
import { Activity, type Supervisor, authorize } from './activity';
import { launchOf } from './launch';
import { withAsking } from './opencode';
import type { Program } from './program';
import type { Programs } from './programs';
import { type KeptTests, keepTests, restoreTests, testsOfOthers } from './test-guard';
import { type ToolCall, effectOf, isEdit, pathsOf, previewOf } from './tool-calls';
import { isFolder, putAside, unaskedChanges } from './unasked';

export const KEEP_TESTS = 'keep_tests';
const MAX_LISTED_FILES = 50;

export interface PromptResult {
  answer: string;
  /** The protocol's, or `interrupted` where the program ended with Muster's process. */
  stop_reason: string;
  /** How many files it made, changed or deleted, if that is known. */
  changed?: number;
  /** The tests that it changed, and that were put back. */
  restored?: string[];
  /** What it changed without asking, and was taken back until the user allows it. */
  held?: Difference[];
  /** Of an interrupted one: what it had asked to do, with the user's answers. */
  asked?: { title: string; body: string; allowed: boolean }[];
}

export interface PromptOrder {
  stepId: string;
  setup: SkillSetup;
  isInOwnCopy: boolean;
  session?: AcpSession;
  /** The bodies of previews that the user has allowed, and that it could not act on. */
  allowed: string[];
  /** `continued` is the session that it goes on with, if any. */
  text(continued: AcpSession | undefined): string;
  opened(session: AcpSession): void;
}

export function authorOf({ runId, request, brief: { agent } }: TaskConnection, stepId: string): Author {
  return {
    run_id: runId,
    key: stepKey(request.message_id, stepId),
    agent_id: agent.id,
    title: nameOf(agent),
  };
}

/** Those of these paths that a result lists. */
export async function filesAmong(bounds: Bounds, paths: string[]): Promise<FileRef[] | undefined> {
  const workspace = openWorkspace(bounds);
  const listed = paths.filter((path) => !/(^|\/)\./.test(path)).slice(0, MAX_LISTED_FILES);
  const files = (await Promise.all(listed.map((path) => workspace.file(path).catch(() => [])))).flat();
  return files.length > 0 ? files : undefined;
}

export async function sendPrompt(
  connection: TaskConnection,
  acp: AcpBrief,
  programs: Programs,
  order: PromptOrder,
): Promise<StepOutcome> {
  const bounds = await boundsOf(order.setup);
  return ChangeWatch.over(bounds, authorOf(connection, order.stepId), 'skill', connection.signal, (watch) =>
    new Prompt(connection, acp, programs, order, bounds, watch).run(),
  );
}

class Prompt implements Supervisor {
  private readonly name: string;
  private readonly activity: Activity;
  private readonly tests: string[];
  private readonly stopper = new AbortController();
  private silence?: NodeJS.Timeout;
  /** While the program only waits for the user, what changes is not its doing. */
  private wait?: { end(): void; over: Promise<void> };
  /** The files that it was allowed to edit, and whether it was allowed what may change any. */
  private readonly permitted = { paths: new Set<string>(), any: false };

  constructor(
    private readonly connection: TaskConnection,
    private readonly acp: AcpBrief,
    private readonly programs: Programs,
    private readonly order: PromptOrder,
    private readonly bounds: Bounds,
    private readonly watch: ChangeWatch,
  ) {
    this.name = nameOf(connection.brief.agent);
    this.activity = new Activity(connection, order.stepId, bounds.root, this);
    this.tests = testsOfOthers(connection.brief);
  }

  async run(): Promise<StepOutcome> {
    const kept = this.tests.length > 0 ? keepTests(this.tests, this.watch.before) : undefined;
    if (kept) await this.activity.record(KEEP_TESTS, this.tests, { kind: 'result', result: kept });
    let cause: Problem | undefined;
    const stop_reason = await this.converse().catch((error: unknown) => void (cause = toProblem(error)));
    await this.endWait();
    await this.activity.close(cause);
    const { changed, deleted, restored } = await this.takeStock(kept);
    const held = await this.holdUnasked(!cause && stop_reason !== 'cancelled');
    if (cause) throw new ProblemError(cause);
    const aside = new Set(held.map(({ path }) => path));
    const files = await filesAmong(
      this.bounds,
      changed.filter((path) => !aside.has(path)),
    );
    const result = {
      answer: this.activity.answer,
      stop_reason,
      changed: changed.length + deleted.length,
      ...(restored.length > 0 && { restored }),
      ...(held.length > 0 && { held }),
    };
    return { kind: 'result', result, files };
  }

  async decide(step_id: string, call: ToolCall, isAlone: () => boolean): Promise<StepOutcome | undefined> {
    const { bounds, order } = this;
    const paths = isEdit(call) ? pathsOf(call, bounds.root) : [];
    const test = this.tests.find((path) => paths.includes(join(bounds.root, path)));
    if (test)
      return { kind: 'error', problem: problem('not_permitted', `${test} holds a teammate's tests.`) };
    const preview = await previewOf(call, bounds);
    if (order.isInOwnCopy) preview.note = [IN_OWN_COPY, preview.note].filter(Boolean).join(' ');
    const wasAllowed = order.allowed.includes(preview.body);
    if (wasAllowed) order.allowed.splice(order.allowed.indexOf(preview.body), 1);
    const effect = effectOf(call);
    if (isAlone()) this.beginWait();
    try {
      const refused = await authorize(this.connection, {
        step_id,
        effect,
        preview: wasAllowed ? undefined : preview,
      });
      if (refused || effect === 'read') return refused;
      for (const path of paths) this.permitted.paths.add(path);
      this.permitted.any ||= paths.length === 0;
      await noteChange(bounds, paths);
      return undefined;
    } catch (error) {
      if (toProblem(error).code !== 'not_permitted') throw error;
      return { kind: 'error', problem: toProblem(error) };
    } finally {
      await this.endWait();
      this.silence?.refresh();
    }
  }

  stirred(): void {
    this.silence?.refresh();
    void this.endWait();
  }

  abort(cause: unknown): void {
    this.stopper.abort(cause);
  }

  private async converse(): Promise<string> {
    const { connection, acp, programs, order, bounds, name } = this;
    const { brief, runId } = connection;
    const { launch: confined, secretsInGit } = await launchOf(name, acp.program, {
      bounds,
      setup: order.setup,
      runId,
      entries: this.watch.before,
      readOnly: brief.read_only === true,
    });
    if (secretsInGit.length > 0)
      await connection.warnOnce(
        'history_hidden',
        `It cannot use git here, as the repository has stored a secret file: ${someOf(secretsInGit)}. To let it, list that under allow_secret_files in the team.`,
      );
    const launch = await withAsking(confined, acp.program.args ?? [], connection.signal);
    // As the team's file has it, with no secret filled in.
    const place = { program: commandLineOf(brief.agent.acp ?? acp.program), folder: bounds.root };
    const earlier =
      order.session?.program === place.program && order.session.folder === place.folder
        ? order.session
        : undefined;
    const running = earlier && (await programs.take(earlier, launch));
    const program = running ?? programs.start(name, acp.program.command, launch);
    const seconds = brief.model.max_silent_seconds ?? DEFAULT_SILENT_SECONDS;
    try {
      const goesOn = running !== undefined || (await this.open(program, earlier));
      program.lastPrompt = `${runId}/${innerStepId(connection.request.message_id, order.stepId)}`;
      const session = {
        ...place,
        session_id: program.sessionId,
        last_prompt: program.lastPrompt,
        undone: acp.undone,
      };
      const text = order.text(goesOn ? earlier : undefined);
      await this.activity.record(
        ACP_SESSION,
        { continued: goesOn, told: text },
        { kind: 'result', result: session },
      );
      order.opened(session);
      const silent = problem('acp_silent', `${name} sent nothing for ${seconds} seconds, and was stopped.`, {
        hint: "What it changed is kept, and can be undone. If it is only slow, raise max_silent_seconds in the agent's model.",
      });
      return await this.within(seconds, silent, () => program.prompt(text, this.activity));
    } finally {
      await programs.release(program);
    }
  }

  private open(program: Program, earlier: AcpSession | undefined): Promise<boolean> {
    const seconds = Math.min(
      ACP_MAX.startSeconds,
      this.connection.brief.model.max_silent_seconds ?? Infinity,
    );
    const silent = problem('acp_silent', `${this.name} opened no session within ${seconds} seconds.`, {
      hint: "Check that the agent's command and args start it in its ACP mode, and that it needs no login.",
    });
    return this.within(seconds, silent, () => program.open(earlier?.session_id));
  }

  /** Rejects when the task ends, or the program stays silent while nobody is asked. */
  private within<T>(seconds: number, silent: Problem, work: () => Promise<T>): Promise<T> {
    const signal = AbortSignal.any([this.stopper.signal, this.connection.signal]);
    signal.throwIfAborted();
    this.silence = setTimeout(
      () => (this.activity.isAsking ? this.silence?.refresh() : this.abort(new ProblemError(silent))),
      seconds * 1000,
    );
    return new Promise<T>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      work().then(resolve, reject);
    }).finally(() => {
      clearTimeout(this.silence);
      this.silence = undefined;
    });
  }

  private beginWait(): void {
    if (this.wait) return;
    let end!: () => void;
    const over = this.watch.excluding(new Promise<void>((resolve) => (end = resolve)));
    this.wait = { end, over };
  }

  private async endWait(): Promise<void> {
    const { wait } = this;
    wait?.end();
    await wait?.over;
    if (this.wait === wait) this.wait = undefined;
  }

  /** Puts a teammate's tests back. */
  private async takeStock(
    kept: KeptTests | undefined,
  ): Promise<Record<'changed' | 'deleted' | 'restored', string[]>> {
    const { connection, bounds, watch } = this;
    let after = await watch.look();
    const restored = kept
      ? await restoreTests(bounds, authorOf(connection, this.order.stepId), this.tests, kept, after.entries)
      : [];
    if (restored.length > 0) after = await watch.look();
    const changed = [...new Set(after.changed)].filter((path) => !restored.includes(path)).sort();
    await noteChange(bounds, changed);
    if (restored.length > 0)
      await connection.warn(
        'tests_restored',
        `It changed ${someOf(restored)}, on which the tests depend. That was taken back.`,
      );
    const present = new Set(after.entries.map(({ path }) => path));
    const deleted = watch.before.flatMap(({ path, kind }) =>
      kind === 'file' && !present.has(path) ? path : [],
    );
    return { changed, deleted, restored };
  }

  /** After a turn that was cut short nobody is asked, so its changes stay where an undo finds them. */
  private async holdUnasked(isWhole: boolean): Promise<Difference[]> {
    const { connection, bounds, permitted } = this;
    if (this.acp.mode !== 'ask') return [];
    const unasked = await unaskedChanges(
      bounds,
      authorOf(connection, this.order.stepId),
      ({ path, doubt }) => {
        const real = join(bounds.root, path);
        if (permitted.paths.has(real) || doubt === 'other') return false;
        return this.activity.editedUnasked.has(real) || (!permitted.any && !doubt);
      },
    );
    const held = isWhole ? await putAside(bounds, unasked) : [];
    if (held.length > 0) await this.watch.look();
    const aside = new Set(held.map(({ path }) => path));
    const left = unasked.filter((one) => !isFolder(one) && !aside.has(one.path)).map(({ path }) => path);
    if (left.length > 0)
      await connection.warn(
        'changed_unasked',
        `It changed ${someOf(left)} without asking. An undo takes that back.`,
      );
    return held;
  }
}
