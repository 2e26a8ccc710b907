import { isRequest } from '../../domain/messages';
import { problem, toProblem } from '../../domain/problem';
import { type Task, isWithAgent } from '../../domain/run/task';
import type { Delta, EventBody, RunEvent } from '../../protocol/events/events';
import type { Brief, Teammate } from '../../protocol/frames/agent';
import { USER } from '../../protocol/hiacp';
import type { RegisteredAgent } from '../agents/agent';
import type { AgentSetup } from '../agents/agent-setup';
import { historySubjectOf } from '../agents/chat-history';
import type { AgentRegistry } from '../agents/registry';
import type { Privacy } from '../features/privacy';
import { AssignedTask } from './assigned-task';
import { edgesFor } from './rules/flow';
import { failTask } from './rules/settle';
import type { Run } from './run';

function offline({ id, agentId }: Task): EventBody {
  return { type: 'agent_died', agent_id: agentId, reason: 'it is offline', task_ids: [id] };
}

/**
 * Acts on what is committed: gives each open task to a process, and takes away those that have ended. The journal
 * is the mailbox, so a task for an agent that is offline simply stays open until a process is there for it.
 */
export class Dispatcher {
  private readonly postings = new Map<Task, AssignedTask>();

  constructor(
    private readonly crew: AgentRegistry,
    private readonly outfitter: AgentSetup,
    private readonly privacy: Pick<Privacy, 'checkPlace'>,
    private readonly loadChanged: (member: RegisteredAgent) => void,
  ) {}

  postingOf(task: Task): AssignedTask | undefined {
    return this.postings.get(task);
  }

  isServed(task: Task): boolean {
    return this.postings.get(task)?.member.status === 'online' && (task.accepted || task.steps.size > 0);
  }

  isFinishing(run: Run): boolean {
    return this.where((posting) => posting.run === run).some((posting) => posting.isFinishing());
  }

  streamsOf(runId: string): Delta[] {
    return this.where(({ run }) => run.id === runId).flatMap(({ streams }) => [...streams.values()]);
  }

  act(run: Run, events: RunEvent[], touched: Set<Task>): void {
    // Before any task is posted, because a new posting's brief holds these messages already.
    for (const event of events) {
      if (event.type !== 'message' || isRequest(event.message) || event.message.in_reply_to !== undefined)
        continue;
      const { message } = event;
      for (const { member, task } of this.where(
        (posting) => posting.run === run && posting.task.agentId === message.receiver_id,
      )) {
        member.send({ type: 'inbox', run_id: run.id, task_id: task.id, message });
      }
    }
    for (const task of touched) {
      const posting = this.postings.get(task);
      if (posting && isWithAgent(task)) posting.wake();
      else if (posting) this.withdraw(posting);
    }
    // AssignedTask may record events of its own, and must never hand out a task that is not committed yet.
    const waiting = [...touched].filter(
      (task) => isWithAgent(task) && task.agentId !== USER && !this.postings.has(task),
    );
    const setbacks = waiting.map((task) => this.post(run, task));
    for (const setback of setbacks) setback?.();
  }

  withdrawAll(run: Run): void {
    for (const posting of this.where((one) => one.run === run)) this.withdraw(posting);
  }

  memberLost(member: RegisteredAgent, reason: string): void {
    const lost = this.where((posting) => posting.member === member);
    for (const posting of lost) this.withdraw(posting);
    for (const run of new Set(lost.map((posting) => posting.run))) {
      const task_ids = lost.filter((posting) => posting.run === run).map(({ task }) => task.id);
      run.record({ type: 'agent_died', agent_id: member.post.agent.id, reason, task_ids });
    }
  }

  /** Only tasks with a backup are given up. The others wait, so that nothing is done twice if it comes back. */
  memberSilent(member: RegisteredAgent): void {
    for (const { run, task } of this.where((posting) => posting.member === member)) {
      if (isWithAgent(task) && edgesFor(run.state, task, 'backup').length > 0) run.record(offline(task));
    }
  }

  /** An agent that finds its teammates by itself is not told of those that are not there to be asked. */
  private withoutAbsent(brief: Brief, team: string): Brief {
    if (brief.agent.reach !== 'registry') return brief;
    const isThere = ({ id, required }: Teammate): boolean =>
      required === true || this.crew.pool(team, id)[0]?.status !== 'offline';
    return { ...brief, delegates: brief.delegates.filter(isThere) };
  }

  /** Where the task cannot be posted, gives the function that records why. */
  private post(run: Run, task: Task): (() => void) | undefined {
    const { state } = run;
    const refused = this.privacy.checkPlace(state, task);
    if (refused) return () => isWithAgent(task) && run.record(failTask(state, task, refused, Date.now()));
    const pool = this.crew.pool(
      state.start.team_path,
      task.agentId,
      state.helpers.has(task.agentId) ? run.id : undefined,
    );
    const ready = pool.filter(({ status }) => status === 'online');
    const member = ready.toSorted((a, b) => a.load - b.load)[0];
    // A busy replica does not take work that one which is just starting is about to be free for.
    if (member && (member.load === 0 || !pool.some(({ status }) => status === 'starting'))) {
      try {
        const subject = member.mayKnowWork ? historySubjectOf(state, task) : undefined;
        const brief = this.withoutAbsent(
          this.outfitter.briefFor(state, task, subject, run.playback?.modelFor(state, task.agentId)),
          state.start.team_path,
        );
        this.postings.set(
          task,
          new AssignedTask(run, task, member, { agent: brief.agent, model: brief.model }, subject),
        );
        this.changeLoad(member, 1);
        return void member.send({ type: 'task', run_id: run.id, message: task.request, brief });
      } catch (error) {
        return () => isWithAgent(task) && run.record(failTask(state, task, toProblem(error), Date.now()));
      }
    }
    const gone = pool.length > 0 && pool.every(({ status }) => status !== 'online' && status !== 'starting');
    if (gone && task.deaths === 0 && edgesFor(state, task, 'backup').length > 0)
      return () => run.record(offline(task));
    const key = `${task.id} offline`;
    if (pool[0]?.status !== 'offline' || state.warnings.has(key)) return undefined;
    const cause = problem(
      'agent_offline',
      `${state.nameOf(task.agentId)} is offline. Its task waits until it joins.`,
      { hint: 'Start it, or invite it if it has no key.' },
    );
    return () =>
      run.record({ type: 'warning', agent_id: task.agentId, task_id: task.id, key, problem: cause });
  }

  private withdraw(posting: AssignedTask): void {
    const { run, task, member } = posting;
    this.postings.delete(task);
    member.send({ type: 'drop', run_id: run.id, task_id: task.id });
    posting.end();
    this.changeLoad(member, -1);
  }

  private changeLoad(member: RegisteredAgent, by: number): void {
    member.load += by;
    this.loadChanged(member);
  }

  private where(test: (posting: AssignedTask) => boolean): AssignedTask[] {
    return [...this.postings.values()].filter(test);
  }
}
