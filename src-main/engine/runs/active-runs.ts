import { firstOf } from '../../domain/first-of';
import { toProblem } from '../../domain/problem';
import { prefixEntry } from '../../domain/run/approvals';
import { RunState } from '../../domain/run/run-state';
import type { Task } from '../../domain/run/task';
import type { Store } from '../../journal/store';
import { ModelSlots } from '../../models/slots';
import type { Notice } from '../../protocol/api';
import type { Preview } from '../../protocol/events/approval';
import type { RunEvent, RunSummary } from '../../protocol/events/events';
import type { Problem } from '../../protocol/problem';
import type { AgentSetup } from '../agents/agent-setup';
import { Briefs } from '../agents/briefs';
import type { AgentHooks } from '../agents/hooks';
import type { AgentInstance } from '../agents/instance';
import { AgentRegistry } from '../agents/registry';
import type { Secrets } from '../agents/secrets';
import { specsOfRun } from '../agents/specs';
import { Notices } from '../notices';
import { PassTo } from '../other-hosts';
import { Dispatcher } from './dispatcher';
import { isGranted } from './grants';
import type { RunHooks } from './hooks';
import { WorkClock, needsPerson } from './rules/clock';
import type { RunRules } from './rules/settle';
import { type Recorded, Run, type RunObserver, refuseImported } from './run';

const TICK_MS = 100;
/** A longer gap between ticks means that the machine slept, which is not working time. */
const LONGEST_TICK_MS = 2000;
/** A run at a limit is let go after this many ticks with nothing to wait for, so that replies on their way arrive. */
const QUIET_TICKS = 3;

interface Active {
  run: Run;
  clock: WorkClock;
  /** Skills that need no approval while this host has the run. */
  allow: string[];
  quietTicks: number;
}

interface Parts {
  store: Store;
  secrets: Secrets;
  notices: Notices;
  agentSetup: AgentSetup;
  agents: AgentRegistry;
  modelSlots: ModelSlots;
  hooks: (RunHooks & AgentHooks)[];
  rules: RunRules[];
}

/** The runs that this host owns: it takes them, keeps their time, and lets them go. */
export class ActiveRuns implements RunObserver {
  readonly dispatcher: Dispatcher;
  private readonly active = new Map<string, Active>();
  /** Why a run was dropped. The journal could not take it, so only this host knows. */
  private readonly breakdowns = new Map<string, Problem>();
  private ticker?: NodeJS.Timeout;
  private lastTick = 0;
  private closed = false;

  constructor(private readonly parts: Parts) {
    const { store, agents, agentSetup, modelSlots, hooks } = parts;
    this.dispatcher = new Dispatcher(agents, new Briefs(agentSetup, store.journal, hooks), {
      slots: modelSlots,
      hooks,
      isAllowed: ({ run, task }, skill, preview) => this.isAllowed(run, task.agentId, skill, preview),
      readClock: ({ run }) => this.active.get(run.id)?.clock.reading(),
      owned: (runId) => this.owned(runId),
      streamed: (delta) => parts.notices.delta(delta),
    });
  }

  /** Of any run. One that this host does not own is read from the journal. */
  stateOf(runId: string): RunState {
    return this.owned(runId)?.state ?? RunState.from(this.parts.store.journal.events(runId));
  }

  /** A writer for a stored run, which this host must have claimed. */
  load(runId: string): Run {
    const state = this.stateOf(runId);
    const { start } = state;
    if (!start.imported) this.parts.agentSetup.learnSecrets(start, start.default_model);
    return this.writerOf(runId, state);
  }

  writerOf(runId: string, state: RunState, playback?: Recorded): Run {
    const { rules, store, notices, hooks, secrets } = this.parts;
    // Last, so that nothing is added to an event once its secrets are hidden.
    const hiding: RunObserver = { amend: (_, body) => secrets.hideInEvent(body) };
    const observers = [...hooks, this.dispatcher, this, notices, hiding];
    return new Run(runId, state, { rules, journal: store.journal, observers }, playback);
  }

  ofTeam(teamPath: string): Run[] {
    return this.all().filter(({ state }) => state.start.team_path === teamPath);
  }

  owned(runId: string): Run | undefined {
    return this.active.get(runId)?.run;
  }

  summary(runId: string): RunSummary {
    return this.withBreakdown(this.parts.store.journal.summary(runId));
  }

  withBreakdown(run: RunSummary): RunSummary {
    // Another host may have taken it over since.
    if (run.status === 'running' || run.ended_at !== null) this.breakdowns.delete(run.run_id);
    const error = this.breakdowns.get(run.run_id);
    return error ? { ...run, error } : run;
  }

  /** Takes a run that this host has claimed. At its next commit, tasks that were open go to agents with their steps. */
  adopt(run: Run, allow: string[]): void {
    this.breakdowns.delete(run.id);
    this.active.set(run.id, { run, clock: new WorkClock(run.state), allow, quietTicks: 0 });
    // A command that was under way when the host began to close.
    if (this.closed) return this.release(run);
    // Settled before any agent is up, because a run that seems to wait for a person may be paused again at once.
    this.allow(run, []);
    this.needAgents(run);
    run.revisit(run.state.tasks.values());
    if (this.ticker) return;
    this.lastTick = performance.now();
    this.ticker = setInterval(() => this.tick(), TICK_MS);
  }

  /** Adds to the allow-list of a run that this host owns, and answers the open approvals that are covered by now. */
  allow(run: Run, names: string[]): void {
    const active = this.active.get(run.id);
    if (active) active.allow = [...active.allow, ...names];
    for (const { approval_id, kind, agent_id, skill, preview } of run.state.openApprovals()) {
      if (kind === 'permission' && this.isAllowed(run, agent_id, skill, preview))
        run.record({ type: 'approval_resolved', approval_id, decision: 'allow-once' });
    }
  }

  /** Lets go of a run: as paused if it only waits for a person, and otherwise as interrupted. */
  release(run: Run): void {
    for (const hooks of this.parts.hooks) hooks.releasing?.(run);
    if (run.state.isAtLimit() || needsPerson(run.state)) run.record({ type: 'run_paused' });
    run.commit();
    this.letGo(run);
  }

  /**
   * Carries out what a person does to a run. Only its owner can write it. A run without one is claimed just long enough
   * to record this.
   */
  steer(runId: string, act: (run: Run) => void): PassTo | null {
    const { journal } = this.parts.store;
    const owned = this.owned(runId);
    const needsClaim = !owned && this.summary(runId).ended_at === null;
    const owner = needsClaim ? journal.claim(runId) : undefined;
    if (owner !== undefined) return new PassTo(owner);
    try {
      const run = owned ?? this.load(runId);
      refuseImported(run.state.start);
      act(run);
      run.commitOrFail();
    } finally {
      if (needsClaim) journal.release(runId);
    }
    return null;
  }

  close(): void {
    this.closed = true;
    for (const run of this.all()) this.release(run);
  }

  committed(run: Run, events: RunEvent[]): void {
    if (this.owned(run.id) !== run) return;
    if (run.hasEnded) this.letGo(run);
    else if (events.some(({ type }) => type === 'agent_joined' || type === 'agent_left'))
      this.needAgents(run);
  }

  broke(run: Run, cause: Problem): void {
    this.breakdowns.set(run.id, cause);
    this.letGo(run);
  }

  private needAgents({ id, state }: Run): void {
    this.parts.agents.need(id, specsOfRun(this.parts.agentSetup, id, state));
  }

  private isAllowed({ id, state }: Run, agentId: string, skill: string, preview: Preview): boolean {
    const agent = state.agents.get(agentId) ?? { id: agentId };
    const names = [
      '*',
      firstOf(this.parts.hooks, (one) => one.allowedAs?.(agent, skill)) ?? skill,
      ...(preview.prefixes ?? []).map((prefix) => prefixEntry(skill, prefix)),
    ];
    const isListed = !preview.standing && this.active.get(id)?.allow.some((name) => names.includes(name));
    return isListed || isGranted(this.parts.store.preferences, state, agentId, skill, preview);
  }

  all(): Run[] {
    return [...this.active.values()].map(({ run }) => run);
  }

  private letGo(run: Run): void {
    if (this.owned(run.id) !== run) return;
    this.active.delete(run.id);
    this.dispatcher.withdrawAll(run);
    for (const hooks of this.parts.hooks) hooks.released?.(run);
    this.parts.agents.need(run.id, []);
    this.parts.notices.runChanged(run.id);
    if (this.active.size === 0) {
      clearInterval(this.ticker);
      this.ticker = undefined;
    }
    if (!run.state.finished || run.broken) this.parts.store.journal.release(run.id);
  }

  noticeOf(run_id: string): Notice | undefined {
    try {
      return { type: 'run', run: this.summary(run_id) };
    } catch (error) {
      return toProblem(error).code === 'not_found' ? { type: 'run_deleted', run_id } : undefined;
    }
  }

  revisitTasksOf({ spec }: AgentInstance): void {
    for (const run of this.ofTeam(spec.team))
      run.revisit([...run.state.openTasks].filter(({ agentId }) => agentId === spec.agent.id));
  }

  private tick(): void {
    const now = performance.now();
    const seconds = Math.min(now - this.lastTick, LONGEST_TICK_MS) / 1000;
    this.lastTick = now;
    const isServed = (task: Task): boolean => this.dispatcher.isServed(task);
    for (const active of this.active.values()) {
      const { run, clock } = active;
      // One at a time, because a deadline may end other tasks that were due.
      let due = clock.advance(seconds, isServed, Date.now());
      for (; due && !run.state.finished; due = clock.advance(0, isServed, Date.now())) run.record(due);
      if (!run.state.isAtLimit()) continue;
      active.quietTicks = this.dispatcher.isFinishing(run) ? 0 : active.quietTicks + 1;
      if (active.quietTicks >= QUIET_TICKS) this.release(run);
    }
  }
}
