import { z } from 'zod';
import type { WorkFrame } from '../../bus/local';
import { compiled } from '../../domain/compiled';
import { firstOf } from '../../domain/first-of';
import { isRequest } from '../../domain/messages';
import { fail, problem, resultOf, toProblem } from '../../domain/problem';
import { recordOf } from '../../domain/record';
import { type Task, isWithAgent } from '../../domain/run/task';
import type { Delta, EventBody, RunEvent } from '../../protocol/events/events';
import { type Brief, CALLS, type CallName, type FrameOf, type Teammate } from '../../protocol/frames/agent';
import { USER } from '../../protocol/hiacp';
import type { Result } from '../../protocol/problem';
import { Briefs } from '../agents/briefs';
import { historySubjectOf } from '../agents/chat-history';
import type { AgentInstance } from '../agents/instance';
import type { AgentRegistry } from '../agents/registry';
import { AssignedTask } from './assigned-task';
import { messageCalls } from './calls/messages';
import { stepCalls } from './calls/steps';
import type { CallServices, RunHooks } from './hooks';
import { edgesFor } from './rules/flow';
import { failTask } from './rules/settle';
import type { Run, RunObserver } from './run';

const CALL_HANDLERS: RunHooks['calls'] = { ...messageCalls, ...stepCalls };

interface Services extends CallServices {
  /** The run, if this host has it. */
  owned(runId: string): Run | undefined;
  /** An open step has written more. */
  streamed(delta: Delta): void;
}

function offline({ id, agentId }: Task): EventBody {
  return { type: 'agent_died', agent_id: agentId, reason: 'it is offline', task_ids: [id] };
}

/**
 * A model call changes nothing, so it may begin while its start is being stored. A report that is refused has nothing
 * to store, and its agent must hear of that first.
 */
function awaitsCommit(name: CallName, result: Result<unknown>): boolean {
  if (!result.ok) return name !== 'finish_step' && name !== 'accept';
  return name !== 'begin_step' || recordOf(result.value).kind !== 'slot';
}

/**
 * Gives each open task to a process, answers that process's calls, and takes the task away when it has ended. The
 * journal is the mailbox, so a task for an agent that is offline simply stays open until a process is there for it.
 */
export class Dispatcher implements RunObserver {
  private readonly assignments = new Map<Task, AssignedTask>();

  constructor(
    private readonly agents: AgentRegistry,
    private readonly briefs: Briefs,
    private readonly services: Services,
  ) {}

  isServed(task: Task): boolean {
    return this.assignments.get(task)?.instance.status === 'online' && (task.accepted || task.steps.size > 0);
  }

  isFinishing(run: Run): boolean {
    return this.where((assigned) => assigned.run === run).some((assigned) => assigned.isFinishing());
  }

  streamsOf(runId: string): Delta[] {
    return this.where(({ run }) => run.id === runId).flatMap(({ streams }) => [...streams.values()]);
  }

  /** Streamed text is stored only with a step that does not get to its result. */
  amend({ state }: Run, body: EventBody): EventBody | undefined {
    if (body.type !== 'step_finished' || body.outcome.kind !== 'error') return undefined;
    const task = state.tasks.get(body.task_id);
    const text = task && this.assignments.get(task)?.textOf(body.step_id);
    return text ? { ...body, text } : undefined;
  }

  committed(run: Run, events: RunEvent[], touched: Set<Task>): void {
    if (this.services.owned(run.id) !== run || run.state.finished) return;
    // Before any task is assigned, because its brief holds these messages already.
    for (const event of events) {
      if (event.type !== 'message' || isRequest(event.message) || event.message.in_reply_to !== undefined)
        continue;
      const { message } = event;
      for (const { instance, task } of this.where(
        (assigned) => assigned.run === run && assigned.task.agentId === message.receiver_id,
      )) {
        instance.peer?.send({ type: 'inbox', run_id: run.id, task_id: task.id, message });
      }
    }
    for (const task of touched) {
      const assigned = this.assignments.get(task);
      if (assigned && !isWithAgent(task)) this.withdraw(assigned);
    }
    // Assigning may record events of its own, and must never hand out a task that is not committed yet.
    const waiting = [...touched].filter(
      (task) => isWithAgent(task) && task.agentId !== USER && !this.assignments.has(task),
    );
    const setbacks = waiting.map((task) => this.assign(run, task));
    for (const setback of setbacks) setback?.();
  }

  /** The task, if this instance has it. */
  heldBy(instance: AgentInstance, task: Task | undefined): AssignedTask | undefined {
    const assigned = task && this.assignments.get(task);
    return assigned?.instance === instance ? assigned : undefined;
  }

  receive(instance: AgentInstance, frame: WorkFrame): void {
    const { services } = this;
    if (frame.type === 'output') {
      const run = services.owned(frame.run_id);
      if (run) for (const hooks of services.hooks) hooks.takeOutput?.(run, instance, frame);
      return;
    }
    const { run_id, task_id } = frame.type === 'call' ? frame : frame.delta;
    const assigned = this.heldBy(instance, services.owned(run_id)?.state.tasks.get(task_id));
    if (frame.type === 'call') void this.answer(instance, frame, assigned);
    else if (assigned?.stream(frame.delta)) services.streamed(frame.delta);
  }

  /** Carries out an agent's call, and acknowledges it once what it did is in the journal. */
  private async answer(
    instance: AgentInstance,
    frame: FrameOf<'call'>,
    assigned?: AssignedTask,
  ): Promise<void> {
    const { services } = this;
    // Taken now: a result must never reach the process that replaces this one.
    const { peer } = instance;
    let result = await resultOf(() => {
      if (!assigned || !isWithAgent(assigned.task)) fail('cancelled', 'This agent does not have that task.');
      const input = compiled(CALLS[frame.name]).safeParse(frame.input);
      if (!input.success) fail('bad_input', z.prettifyError(input.error));
      const handler =
        CALL_HANDLERS?.[frame.name] ?? firstOf(services.hooks, ({ calls }) => calls?.[frame.name]);
      if (!handler) fail('not_permitted', `This engine does not take ${frame.name}.`);
      return handler(assigned, input.data as never, services) as unknown;
    });
    const acknowledge = (): void => peer?.send({ type: 'result', id: frame.id, result });
    if (assigned?.run.broken) result = { ok: false, problem: assigned.run.broken };
    if (assigned && !assigned.run.broken && awaitsCommit(frame.name, result))
      assigned.run.afterCommit(acknowledge);
    else acknowledge();
  }

  withdrawAll(run: Run): void {
    for (const assigned of this.where((one) => one.run === run)) this.withdraw(assigned);
  }

  instanceLost(instance: AgentInstance, reason: string): void {
    const lost = this.where((assigned) => assigned.instance === instance);
    for (const assigned of lost) this.withdraw(assigned);
    for (const run of new Set(lost.map((assigned) => assigned.run))) {
      const task_ids = lost.filter((assigned) => assigned.run === run).map(({ task }) => task.id);
      run.record({ type: 'agent_died', agent_id: instance.spec.agent.id, reason, task_ids });
    }
  }

  /** Only tasks with a backup are given up. The others wait, so that nothing is done twice if it comes back. */
  instanceSilent(instance: AgentInstance): void {
    for (const { run, task } of this.where((assigned) => assigned.instance === instance)) {
      if (isWithAgent(task) && edgesFor(run.state, task, 'backup').length > 0) run.record(offline(task));
    }
  }

  /** An agent that finds its teammates by itself is not told of those that are not there to be asked. */
  private withoutAbsent(brief: Brief, team: string): Brief {
    if (brief.agent.reach !== 'registry') return brief;
    const isThere = ({ id, required }: Teammate): boolean =>
      required === true || this.agents.pool(team, id)[0]?.status !== 'offline';
    return { ...brief, delegates: brief.delegates.filter(isThere) };
  }

  /** Where the task cannot be assigned, gives the function that records why. */
  private assign(run: Run, task: Task): (() => void) | undefined {
    const { state } = run;
    const refused = firstOf(this.services.hooks, (one) => one.refuseTask?.(state, task));
    if (refused) return () => isWithAgent(task) && run.record(failTask(state, task, refused, Date.now()));
    const pool = this.agents.pool(
      state.start.team_path,
      task.agentId,
      state.helpers.has(task.agentId) ? run.id : undefined,
    );
    const ready = pool.filter(({ status }) => status === 'online');
    const instance = ready.toSorted((a, b) => a.load - b.load)[0];
    // A busy replica does not take work that one which is just starting is about to be free for.
    if (instance && (instance.load === 0 || !pool.some(({ status }) => status === 'starting'))) {
      try {
        const subject = instance.mayKnowWork ? historySubjectOf(state, task) : undefined;
        const brief = this.withoutAbsent(
          this.briefs.of(state, task, subject, run.playback?.modelFor(state, task.agentId)),
          state.start.team_path,
        );
        this.assignments.set(
          task,
          new AssignedTask(run, task, instance, { agent: brief.agent, model: brief.model }, subject),
        );
        this.changeLoad(instance, 1);
        return void instance.peer?.send({ type: 'task', run_id: run.id, message: task.request, brief });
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

  private withdraw(assigned: AssignedTask): void {
    const { run, task, instance } = assigned;
    this.assignments.delete(task);
    instance.peer?.send({ type: 'drop', run_id: run.id, task_id: task.id });
    assigned.end();
    this.changeLoad(instance, -1);
  }

  private changeLoad(instance: AgentInstance, by: number): void {
    instance.load += by;
    this.agents.changed(instance);
  }

  private where(test: (assigned: AssignedTask) => boolean): AssignedTask[] {
    return [...this.assignments.values()].filter(test);
  }
}
