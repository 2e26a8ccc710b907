// The engine's part in calls that leave a team: the route, the token, and the cancellation.
import type { Credentials } from '../../../a2a/transport';
import { derivedId } from '../../../bus/ids';
import { isOver, webAddress } from '../../../domain/addresses';
import { isFinalReply } from '../../../domain/messages';
import { fail, toProblem } from '../../../domain/problem';
import type { Task } from '../../../domain/run/task';
import { isStandIn } from '../../../domain/team/agents';
import type { Approval, Decision } from '../../../protocol/events/approval';
import type { RunEvent } from '../../../protocol/events/events';
import { type Purpose, type Route, Standing } from '../../../protocol/frames/outside';
import { USER } from '../../../protocol/hiacp';
import type { Run } from '../../runs/run';
import { credentialsFor } from './credentials';
import { Directory } from './directory';
import { runIdOf } from './offers';
import type { Parts } from './parts';
import { Publications } from './publications';

const CANCEL_MS = 5000;

interface Target {
  route: Route;
  credentials: Credentials;
  payee: string;
}

const messageIdOf = (run: Run, task: Task): string => derivedId(run.id, task.id);

/** How the task stood outside, when its stand-in last said so. */
function standingOf(task: Task): Standing | undefined {
  const results = [...task.steps.values()].flatMap(({ outcome }) =>
    outcome?.kind === 'result' ? (Standing.safeParse(outcome.result).data ?? []) : [],
  );
  return results.at(-1);
}

export class OutboundCalls {
  private readonly targets = new WeakMap<Task, Target>();
  private readonly cancelling = new Set<Promise<unknown>>();

  constructor(
    private readonly parts: Parts,
    private readonly directory: Directory,
    private readonly publications: Publications,
  ) {}

  /** Looked up afresh each time that a process takes the task, because the inner listener moves with the host. */
  async locate(run: Run, task: Task): Promise<Route> {
    const target = await this.findTarget(run, task);
    this.targets.set(task, target);
    return target.route;
  }

  payeeOf(task: Task): string {
    return this.targetOf(task).payee;
  }

  isOwed(payee: string, reference: string): boolean {
    return this.parts.store.ledger
      .debts()
      .some((debt) => debt.payee === payee && debt.reference === reference);
  }

  /** A stand-in gets a credential only for the agent that it stands for. */
  credential(task: Task, purpose: Purpose): Promise<string | null> {
    const { route, credentials } = this.targetOf(task);
    const origins = [route.url, route.endpoint ?? route.url].map((one) => webAddress(one).origin);
    const fits =
      route.kind === 'own'
        ? purpose.url.startsWith(`${route.url}/`)
        : origins.includes(webAddress(purpose.url).origin);
    return fits
      ? credentials(purpose)
      : fail('not_permitted', `${task.agentId} does not stand for ${purpose.url}.`);
  }

  /** The approval that a task's run in another of the user's teams waits for. */
  approvalFor(task: Task): Approval | undefined {
    const { runs } = this.parts;
    const runId = this.targetOf(task).route.kind === 'own' && standingOf(task)?.task_id;
    if (!runId) return undefined;
    const state = runs.stateOf(runId);
    const [approval] = state.openApprovals();
    if (!approval) return undefined;
    const whose = `${state.nameOf(approval.agent_id)} in ${state.start.team.name}`;
    return {
      ...approval,
      preview: { ...approval.preview, title: `${approval.preview.title}, for ${whose}` },
    };
  }

  /** The user may have answered in the other team's chat meanwhile. */
  async decide(approval_id: string, decision: Decision, supplied?: string): Promise<void> {
    try {
      await this.parts.api.call('approval.respond', { approval_id, decision, supplied });
    } catch (error) {
      if (toProblem(error).code !== 'already_answered') throw error;
    }
  }

  /** A stand-in's task that ends before the one outside has takes that one with it. */
  committed(run: Run, events: RunEvent[]): void {
    for (const event of events) {
      const reply = event.type === 'reply_held' ? event.reply : event.type === 'message' && event.message;
      const task = reply && isFinalReply(reply) && run.state.tasks.get(reply.in_reply_to ?? '');
      if (!task || run.playback || !isStandIn(run.state.agents.get(task.agentId))) continue;
      const standing = standingOf(task);
      if ((standing && isOver(standing)) || (task.held && event.type === 'message')) continue;
      // It is a courtesy: the task has ended here whether or not the other side hears of it.
      const done = this.cancel(run, task, standing?.task_id)
        .catch(() => undefined)
        .finally(() => this.cancelling.delete(done));
      this.cancelling.add(done);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.cancelling);
  }

  private async cancel(run: Run, task: Task, remoteId: string | undefined): Promise<void> {
    const { start, agents } = run.state;
    if (!agents.get(task.agentId)?.a2a) {
      try {
        const run_id = runIdOf(start.team_path, messageIdOf(run, task));
        return void (await this.parts.api.call('run.stop', { run_id }));
      } catch (error) {
        if (toProblem(error).code !== 'not_found') throw error;
      }
    }
    // What a fork has only inherited is still its origin's.
    const [first] = task.steps.values();
    if (!remoteId || (first?.seq ?? 0) <= (start.fork?.seq ?? 0)) return;
    const { route, credentials } = this.targets.get(task) ?? (await this.findTarget(run, task));
    const { A2aClient } = await import('../../../a2a/client');
    await (await A2aClient.connect(route, credentials, AbortSignal.timeout(CANCEL_MS))).cancel(remoteId);
  }

  private targetOf(task: Task): Target {
    return this.targets.get(task) ?? fail('not_permitted', `${task.agentId} has no way out for this task.`);
  }

  private async findTarget(run: Run, task: Task): Promise<Target> {
    const { start, agents } = run.state;
    const agent = agents.get(task.agentId);
    if (!agent || !isStandIn(agent))
      fail('not_permitted', `${task.agentId} stands for no agent outside the team.`);
    const found = agent.a2a ? undefined : await this.directory.find(start, agent.stands_for ?? '');
    const common = {
      message_id: messageIdOf(run, task),
      context_id: task.request.sender_id === USER ? derivedId(start.chat_id, agent.id) : undefined,
      trail: start.visit?.trail ?? [],
    };
    const address = agent.a2a ?? found?.a2a;
    if (address) {
      const { signs, credentials } = await credentialsFor(this.parts.secrets, address);
      const url = webAddress(address.url).href;
      const route: Route = { ...common, kind: signs ? 'muster' : 'foreign', url, endpoint: address.endpoint };
      return { route, credentials, payee: url.replace(/\/$/, '') };
    }
    const { team_path = '', id = '', address: payee = '' } = found ?? {};
    // The listener would say only that the team is not available.
    await this.parts.teams.readRunnable(team_path);
    const { url, key } = await this.publications.innerAddress(team_path, id);
    const { issueToken } = await import('../../../a2a/keys');
    const origin = {
      team_path: start.team_path,
      team_name: start.team.name,
      run_id: run.id,
      task_id: task.id,
    };
    return {
      route: { ...common, kind: 'own', url },
      credentials: (purpose) => issueToken(key, purpose, origin),
      payee,
    };
  }
}
