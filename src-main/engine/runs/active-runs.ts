import type { Hub } from '../../bus/hub';
import { ProblemError, toProblem } from '../../domain/problem';
import type { Task } from '../../domain/run/task';
import type { Store } from '../../journal/store';
import { ModelSlots } from '../../models/slots';
import type { Notice } from '../../protocol/api';
import type { Preview } from '../../protocol/events/approval';
import type { RunEvent, RunSummary } from '../../protocol/events/events';
import type { FrameOf } from '../../protocol/frames/agent';
import { SEND_TASK } from '../../protocol/frames/outside';
import type { Problem } from '../../protocol/problem';
import type { Program, Timings } from '../../supervisor/supervised';
import type { RegisteredAgent } from '../agents/agent';
import type { AgentSetup } from '../agents/agent-setup';
import { AgentLogs } from '../agents/logs';
import { AgentRegistry } from '../agents/registry';
import type { Secrets } from '../agents/secrets';
import { newcomers, specsOfRun } from '../agents/specs';
import { Discovery, worthAsking } from '../features/discovery/discovery';
import { publicListings } from '../features/federation/joining';
import type { OutboundCalls } from '../features/federation/outbound';
import { Privacy } from '../features/privacy';
import type { Teams } from '../teams/teams';
import { answerCall } from './calls/answer';
import type { CallServices } from './calls/handlers';
import { Dispatcher } from './dispatcher';
import { isGranted } from './grants';
import { Notices } from './notices';
import { WorkClock, needsPerson } from './rules/clock';
import { Run, type RunHost } from './run';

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

export interface RuntimeParts {
  hub: Hub;
  store: Store;
  teams: Teams;
  secrets: Secrets;
  outfitter: AgentSetup;
  /** It needs the runtime, so it is made after it. */
  outside(): OutboundCalls;
  agentProgram: Program;
  timings: Timings;
}

/** The runs that this host owns, and the processes that serve them. */
export class ActiveRuns implements RunHost {
  readonly crew: AgentRegistry;
  readonly dispatcher: Dispatcher;
  readonly discovery: Discovery;
  readonly logs = new AgentLogs();
  readonly slots = new ModelSlots();
  readonly notices = new Notices((runId) => this.noticeOf(runId));
  private readonly active = new Map<string, Active>();
  /** Why a run was dropped. The journal could not take it, so only this host knows. */
  private readonly breakdowns = new Map<string, Problem>();
  private readonly services: CallServices;
  private ticker?: NodeJS.Timeout;
  private lastTick = 0;
  private closed = false;

  constructor(private readonly parts: RuntimeParts) {
    const { hub, agentProgram, timings, secrets } = parts;
    const changed = ({ post }: RegisteredAgent): void =>
      this.notices.post({ type: 'registry', team_path: post.team });
    this.crew = new AgentRegistry({
      hub,
      agentProgram,
      timings,
      changed,
      online: (member) => this.revisitTasksOf(member),
      lost: (member, reason) => {
        this.dispatcher.memberLost(member, reason);
        this.revisitTasksOf(member);
      },
      silent: (member) => this.dispatcher.memberSilent(member),
      hide: (value) => secrets.hide(value),
      work: (member, frame) => this.work(member, frame),
      log: ({ post: { team, agent, helper } }, level, text) => {
        const agent_id = helper?.parent ?? agent.id;
        this.logs.add(team, agent_id, {
          at: Date.now(),
          level,
          text: secrets.hide(helper ? `${agent.id}: ${text}` : text),
        });
        this.notices.post({ type: 'log', team_path: team, agent_id });
      },
    });
    const privacy = new Privacy(parts.store, secrets);
    this.dispatcher = new Dispatcher(this.crew, parts.outfitter, privacy, changed);
    this.discovery = new Discovery(this.crew);
    this.services = {
      slots: this.slots,
      outside: parts.outside,
      privacy,
      search: async (posting, query) => {
        const { run, task, brief } = posting;
        await this.admitNewcomers(run.state.start.team_path);
        return this.discovery.search(
          run.state.start.team_path,
          query,
          brief.model,
          worthAsking(run.state, task, Date.now()),
          await publicListings(posting, parts.outside().directory),
        );
      },
      isAllowed: ({ run, task }, skill, preview) => this.isAllowed(run, task.agentId, skill, preview),
      readClock: ({ run }) => this.active.get(run.id)?.clock.reading(),
    };
  }

  /** A runtime on the same bus, with the same secrets and models, for the runs of another journal. */
  beside(store: Store, teams: Teams): ActiveRuns {
    return new ActiveRuns({ ...this.parts, store, teams });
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

  /** Starts acting on a run that this host has claimed. Tasks that were open go to agents with their steps. */
  adopt(run: Run, allow: string[]): void {
    this.breakdowns.delete(run.id);
    this.active.set(run.id, { run, clock: new WorkClock(run.state), allow, quietTicks: 0 });
    // A command that was under way when the host began to close.
    if (this.closed) return this.release(run);
    // Settled before any agent is up, because a run that seems to wait for a person may be paused again at once.
    for (const { approval_id, kind, agent_id, skill, preview } of run.state.openApprovals()) {
      if (kind === 'permission' && this.isAllowed(run, agent_id, skill, preview))
        run.record({ type: 'approval_resolved', approval_id, decision: 'allow-once' });
    }
    this.crew.need(run.id, specsOfRun(this.parts.outfitter, run));
    run.revisit(run.state.tasks.values());
    run.commit();
    if (run.broken) throw new ProblemError(run.broken);
    if (this.ticker || this.active.size === 0) return;
    this.lastTick = performance.now();
    this.ticker = setInterval(() => this.tick(), TICK_MS);
  }

  /** Lets go of a run: as paused if it only waits for a person, and otherwise as interrupted. */
  release(run: Run): void {
    if (run.state.isAtLimit() || needsPerson(run.state)) run.record({ type: 'run_paused' });
    run.commit();
    this.letGo(run);
  }

  /** For a team that loses its trust, whose code must not go on running unseen. */
  releaseTeam(teamPath: string): void {
    for (const run of this.runs()) if (run.state.start.team_path === teamPath) this.release(run);
  }

  async admitNewcomers(teamPath: string): Promise<void> {
    const runsOfTeam = (): Run[] => this.runs().filter(({ state }) => state.start.team_path === teamPath);
    // A file that is broken just now has no bearing on a run, which has its own copy of the team.
    const document =
      runsOfTeam().length > 0 && (await this.parts.teams.readRunnable(teamPath).catch(() => undefined));
    if (!document) return;
    for (const run of runsOfTeam()) {
      run.record(...newcomers(run.state, document.team));
      run.commit();
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const run of this.runs()) this.release(run);
    await this.crew.close();
    this.notices.close();
  }

  clean: RunHost['clean'] = (body) => this.parts.secrets.hideInEvent(body);

  textOf(task: Task, stepId: string): string | undefined {
    return this.dispatcher.postingOf(task)?.textOf(stepId);
  }

  store(run: Run, events: RunEvent[]): void {
    this.parts.store.journal.append(run.id, events);
  }

  committed(run: Run, events: RunEvent[], touched: Set<Task>): void {
    if (events.length > 0) this.notices.runChanged(run.id);
    this.parts.outside().committed(run, events);
    if (this.owned(run.id) !== run) return;
    if (run.state.finished) {
      this.letGo(run);
      return this.notices.flush();
    }
    const posts =
      events.some(({ type }) => type === 'agent_joined' || type === 'agent_left') &&
      specsOfRun(this.parts.outfitter, run);
    this.dispatcher.act(run, events, touched);
    if (posts) this.crew.need(run.id, posts);
  }

  broke(run: Run, cause: Problem): void {
    this.breakdowns.set(run.id, cause);
    this.letGo(run);
  }

  private isAllowed({ id, state }: Run, agentId: string, skill: string, preview: Preview): boolean {
    // An agent outside the team is allowed by its id.
    const names = ['*', skill === SEND_TASK ? agentId : skill];
    const isListed = !preview.standing && this.active.get(id)?.allow.some((name) => names.includes(name));
    return isListed || isGranted(this.parts.store.preferences, state, agentId, skill, preview);
  }

  private runs(): Run[] {
    return [...this.active.values()].map(({ run }) => run);
  }

  private letGo(run: Run): void {
    if (this.owned(run.id) !== run) return;
    this.active.delete(run.id);
    this.dispatcher.withdrawAll(run);
    this.crew.need(run.id, []);
    this.notices.runChanged(run.id);
    if (this.active.size === 0) {
      clearInterval(this.ticker);
      this.ticker = undefined;
    }
    if (!run.state.finished || run.broken) this.parts.store.journal.release(run.id);
  }

  private noticeOf(run_id: string): Notice | undefined {
    try {
      return { type: 'run', run: this.summary(run_id) };
    } catch (error) {
      return toProblem(error).code === 'not_found' ? { type: 'run_deleted', run_id } : undefined;
    }
  }

  private revisitTasksOf({ post }: RegisteredAgent): void {
    for (const run of this.runs()) {
      if (run.state.start.team_path !== post.team) continue;
      run.revisit([...run.state.openTasks].filter(({ agentId }) => agentId === post.agent.id));
    }
  }

  private work(member: RegisteredAgent, frame: FrameOf<'call' | 'delta'>): void {
    const { run_id, task_id } = frame.type === 'call' ? frame : frame.delta;
    const task = this.owned(run_id)?.state.tasks.get(task_id);
    const found = task && this.dispatcher.postingOf(task);
    const posting = found?.member === member ? found : undefined;
    if (frame.type === 'call') void answerCall(member, frame, posting, this.services);
    else if (posting?.stream(frame.delta)) this.notices.delta(frame.delta);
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
