// One stretch of work on a batch, by the host that has claimed it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { attempt } from '../../../domain/attempt';
import { ProblemError, problem, resultOf, toProblem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { waitOf } from '../../../domain/run/waits';
import { hasOwnModel } from '../../../domain/team/agents';
import type { StoredBatch, StoredRow } from '../../../journal/features/batches';
import { serversOf } from '../../../models/pool';
import type { ParsedInput } from '../../../protocol/api';
import type { Problem } from '../../../protocol/problem';
import { matcherOf } from '../../../workspace/guards/local-paths';
import { specsOfTeam } from '../../agents/specs';
import { needsPerson } from '../../runs/rules/clock';
import type { Run } from '../../runs/run';
import type { PinnedTeam } from '../../runs/start';
import { versionOf } from './open';
import { batchThread, saveResults, sweepDrafts } from './out-file';
import type { Parts } from './parts';
import { type Setting, requestOf } from './request';
import { failRow, openRunOf, runIdOf, settleRow, stopRows } from './rows';

const MOST_AT_ONCE = 256;
/** With this many rows waiting for a person, no more are begun. */
const MOST_ASKING = 10;
/** These are no fault of a row. After so many in a row, the rest would only fail too. */
const OUTAGES =
  /^(model_(server_down|missing|invalid|too_large|key_refused)|provider_unavailable|secret_missing|acp_(missing|login))$/;
const MOST_OUTAGES = 5;
/** For the run of a row that another host has taken over. */
const LOOK_MS = 500;
/** The file of results is written again after this long, or after twenty times as long as that last took. */
const SAVE_MS = 2000;

type Order = ParsedInput<'batch.run'>;

interface Started {
  row: StoredRow;
  /** Set while this host has it. */
  run?: Run;
}

export class Runner {
  /** By the id of its run. */
  private readonly started = new Map<string, Started>();
  private readonly id: string;
  private readonly version: string;
  private stopping?: 'soon' | 'now';
  private problem?: Problem;
  private outages = 0;
  private isWarm = false;
  private hasNews = false;
  private saving?: Promise<void>;
  private saveAt = 0;
  private wake = (): void => {};

  private constructor(
    private readonly parts: Parts,
    private readonly pinned: PinnedTeam,
    private readonly setting: Setting,
    private readonly order: Order,
    private readonly allowed: string[],
    private readonly width: number,
  ) {
    this.id = order.batch_id;
    this.version = versionOf(parts, pinned);
  }

  /** The team is read once, so that an edit in the meantime does not change it from one row to the next. */
  static async prepare(parts: Parts, batch: StoredBatch, order: Order, granted: string[]): Promise<Runner> {
    const { starter, agentSetup, store } = parts;
    const pinned = await starter.pin(batch.team_path);
    const { team, subteams } = pinned;
    const place = { ...starter.placeOf(pinned.document, batch), team, ...(subteams && { subteams }) };
    const allowed = [...(await starter.allowList(place, order.allow)), ...granted];
    const rules = agentSetup.skillsFor(place).setup.local_only;
    const isLocalOnly = rules && (await matcherOf(rules));
    const slots = team.agents.flatMap((agent) => {
      const model =
        !hasOwnModel(agent) &&
        attempt(() => agentSetup.modelFor(store.preferences.settings().default_model, team, agent));
      return model ? serversOf(model).length * model.concurrency : 1;
    });
    // Twice the slots, so that a call is waiting whenever one comes free.
    const width = order.parallel ?? Math.min(MOST_AT_ONCE, 2 * Math.max(...slots));
    const setting = { batch, workspace: place.workspace, isLocalOnly, thread: batchThread(parts) };
    return new Runner(parts, pinned, setting, order, allowed, width);
  }

  /** Runs the rows, writes the results and lets go of the batch. Never rejects. */
  async work(): Promise<void> {
    const { parts, id } = this;
    const { batches } = parts.store;
    const note = (error: unknown): void => void (this.problem ??= parts.secrets.hide(toProblem(error)));
    await this.runRows().catch(note);
    for (const { run } of this.started.values()) if (run && this.isOwn(run)) parts.runs.release(run);
    attempt(() => this.collect());
    parts.agents.need(`batch ${id}`, []);
    await this.saving;
    await saveResults(parts, this.setting.thread, id, this.setting.batch.out).catch(note);
    attempt(() => batches.change(id, { problem: this.problem, stretch: undefined }));
    attempt(() => batches.release(id));
    parts.notices.post({ type: 'batches' });
    await this.setting.thread.close();
  }

  pause(now = false): void {
    this.stopping = now ? 'now' : (this.stopping ?? 'soon');
    this.wake();
  }

  /** Also answers the open approvals that these names, or a new standing approval, cover. */
  allow(names: string[]): void {
    this.allowed.push(...names);
    for (const { run } of this.started.values())
      if (run && this.isOwn(run)) this.parts.runs.allow(run, names);
  }

  has(runId: string): boolean {
    return this.started.has(runId);
  }

  /** One of its runs has ended, or may wait for a person. */
  notice(): void {
    this.wake();
    this.parts.notices.post({ type: 'batches' });
  }

  /** Puts rows back in line. Those under way go on, unless the batch is not running yet. */
  async requeue({ again, first }: Order): Promise<void> {
    const { parts, id } = this;
    const { batches } = parts.store;
    if (again === 'all') await stopRows(parts, id, batches.rows(id, { state: 'started', first }));
    if (again) batches.requeue(id, again, first);
    const { waiting, started } = batches.totals(id, this.order.first).counts;
    batches.change(id, {
      problem: undefined,
      stretch: { began_at: Date.now(), left: waiting + started, first: this.order.first },
    });
    this.notice();
  }

  private isOwn(run: Run): boolean {
    return this.parts.runs.owned(run.id) === run;
  }

  private async runRows(): Promise<void> {
    const { store } = this.parts;
    const { first, unattended } = this.order;
    await sweepDrafts(this.setting.batch.out);
    // A file that cannot be written is found out before any model is paid.
    await saveResults(this.parts, this.setting.thread, this.id, this.setting.batch.out);
    const earlier = store.batches.rows(this.id, { state: 'started', first });
    while (this.stopping !== 'now') {
      this.collect();
      const asking = [...this.started.values()].filter(
        ({ run }) => run && waitOf(run.state) && needsPerson(run.state),
      ).length;
      const working = this.started.size - asking;
      const hasRoom = !this.stopping && working < this.width && asking < MOST_ASKING;
      const row =
        hasRoom && (earlier.shift() ?? store.batches.rows(this.id, { state: 'waiting', first, limit: 1 })[0]);
      if (row) await this.begin(row);
      else if (working === 0 && (asking === 0 || unattended || this.stopping)) return;
      else await this.rest();
      this.saveIfDue();
    }
  }

  private rest(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, LOOK_MS);
      this.wake = () => (clearTimeout(timer), resolve());
    });
  }

  /** Starts the row's run, or takes over the one that it has. */
  private async begin(row: StoredRow): Promise<void> {
    const { parts, id } = this;
    const { starter, runs, store } = parts;
    const runId = runIdOf(id, row);
    const isNew = !openRunOf(parts, id, row);
    if (row.state === 'waiting' || isNew) store.batches.markStarted(id, row.key, this.version);
    const refusal = await (isNew ? this.start(row) : starter.resume({ run_id: runId }));
    if (this.stopping === 'now' && !runs.owned(runId)) return;
    this.notice();
    if (refusal) {
      failRow(parts, id, row, refusal);
      this.hasNews = true;
      return nextTurn();
    }
    const run = runs.owned(runId);
    this.started.set(runId, { row, run });
    if (run) runs.allow(run, this.allowed);
    if (run && !this.isWarm) this.keepAgents(run.state);
  }

  /** Gives a fault of the row itself. Any other is thrown, and stops the batch. */
  private async start(row: StoredRow): Promise<Problem | void> {
    const asked = await resultOf(() => requestOf(this.parts, this.setting, row), 'not_read');
    if (!asked.ok) return asked.problem;
    const { request, private_text } = asked.value;
    const started = await resultOf(() =>
      this.parts.starter.start(request, {
        runId: runIdOf(this.id, row),
        pinned: this.pinned,
        around: async (_id, _place, begin) => begin({ private_text }),
      }),
    );
    if (started.ok) return undefined;
    if (started.problem.code !== 'bad_input') throw new ProblemError(started.problem);
    return started.problem;
  }

  /** Otherwise their processes would end whenever no row is under way. */
  private keepAgents({ start }: RunState): void {
    const { agents, agentSetup } = this.parts;
    agents.need(`batch ${this.id}`, specsOfTeam(agentSetup, start));
    this.isWarm = true;
  }

  /** Stores the results of the rows that have ended. */
  private collect(): void {
    const { parts, id } = this;
    for (const [runId, entry] of this.started) {
      const { row, run } = entry;
      if (run && this.isOwn(run)) continue;
      if (run?.broken) throw new ProblemError(run.broken);
      const summary = run?.state.finished ? undefined : parts.runs.summary(runId);
      if (summary?.ended_at === null) {
        entry.run = parts.runs.owned(runId);
        // Whoever had it has let go, and the batch cannot tell why.
        if (summary.status !== 'running') this.started.delete(runId);
        continue;
      }
      const state = run?.state.finished ? run.state : parts.runs.stateOf(runId);
      settleRow(parts, id, row, state);
      this.started.delete(runId);
      this.hasNews = true;
      this.countOutage(state.finished?.error);
      parts.notices.post({ type: 'batches' });
    }
  }

  private countOutage(cause: Problem | null | undefined): void {
    this.outages = cause && OUTAGES.test(cause.code) ? this.outages + 1 : 0;
    if (!cause || this.outages < MOST_OUTAGES) return;
    const message = `The batch stopped after ${MOST_OUTAGES} rows failed alike. ${cause.message}`;
    this.problem ??= problem('task_failed', message, { hint: cause.hint, command: cause.command });
    this.pause();
  }

  /** A failure is passed over: the last write, as the batch stops, reports it if it lasts. */
  private saveIfDue(): void {
    const began = Date.now();
    if (!this.hasNews || this.saving || began < this.saveAt) return;
    this.hasNews = false;
    this.saving = saveResults(this.parts, this.setting.thread, this.id, this.setting.batch.out)
      .catch(() => {})
      .finally(() => {
        this.saveAt = Date.now() + Math.max(SAVE_MS, 20 * (Date.now() - began));
        this.saving = undefined;
      });
  }
}
