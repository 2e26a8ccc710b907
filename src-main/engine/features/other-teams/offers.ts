// An agent as callers from outside its team meet it: what it says of itself, and how their tasks become runs.
import { hostname } from 'node:os';
import type { Arrival, Caller, CallerTasks, Offer } from '../../../a2a/server/contracts';
import { derivedId, newId } from '../../../bus/ids';
import { isForSale } from '../../../domain/features/payments/check';
import { tokenPlaceOf } from '../../../domain/features/payments/networks';
import { textOf } from '../../../domain/messages';
import { fail } from '../../../domain/problem';
import { isWithAgent } from '../../../domain/run/task';
import { nameOf } from '../../../domain/team/agents';
import type { TeamDocument } from '../../../protocol/api';
import { OUTSIDE_MAX, type Profile, CALLER_CHAT_PREFIX } from '../../../protocol/frames/outside';
import type { Agent, Team } from '../../../protocol/team/team';
import type { Parts } from './parts';

/** The run that a message from Muster starts. Sending the message again finds the same run. */
export const runIdOf = (callerId: string, messageId: string): string =>
  derivedId(callerId, messageId).slice(0, 12);

export function profileOf(team: Team, agent: Agent): Profile {
  const { id, price, payment_address } = agent;
  const about = { name: nameOf(agent), description: agent.description?.trim() || nameOf(agent) };
  const paid_on = team.payments && isForSale(team, agent) ? tokenPlaceOf(team.payments).network : undefined;
  const skills = [{ id, ...about, public: agent.public === true }];
  return { ...about, skills, price, payment_address, paid_on };
}

/** The lead, under the team's name. Its card also lists the public agents. */
export function teamProfileOf({ team }: TeamDocument, lead: Agent): Profile {
  const others = team.agents.filter((agent) => agent.public && agent !== lead);
  return {
    ...profileOf(team, lead),
    name: team.name,
    skills: [lead, ...others].flatMap((one) => profileOf(team, one).skills),
  };
}

export class Offers {
  /** Runs that are being started, with the beginning of their chat's id. */
  private readonly starting = new Map<string, { prefix: string; done: Promise<void> }>();

  /** Runs begin through `api`, which passes them to the host that a team's remote agents are connected to. */
  constructor(private readonly parts: Parts) {}

  of({ path: team_path, team }: TeamDocument, agent: Agent, profile: Profile, allow?: string[]): Offer {
    const { parts } = this;
    const agentId = agent.id;
    const tasksOf = (caller: Caller): CallerTasks => {
      const callerId = caller.origin?.team_path ?? caller.key_id;
      const prefix = `${CALLER_CHAT_PREFIX}${derivedId(callerId, team_path, agentId)}-`;
      const chatOf = (contextId: string): string => prefix + derivedId(contextId);
      const begin = async (run_id: string, arrival: Arrival): Promise<void> => {
        const input = { team_path, to: agentId, chat_id: chatOf(arrival.context_id), allow };
        if (!this.starting.has(run_id) && !parts.store.journal.find(run_id)) {
          if (!caller.origin) this.requireRoom(prefix);
          const done = this.start(run_id, input, caller, arrival).finally(() => this.starting.delete(run_id));
          this.starting.set(run_id, { prefix, done });
        }
        await this.starting.get(run_id)?.done;
      };
      return {
        owns: (chatId) => chatId.startsWith(prefix),
        tasks: (contextId) =>
          parts.store.callers.visits(contextId ? chatOf(contextId) : prefix, OUTSIDE_MAX.listedTasks),
        resume: async (run_id) => void (await this.parts.api.call('run.resume', { run_id, allow })),
        sales: parts.selling.salesThrough(begin),
        start: async (arrival) => {
          const run_id = arrival.trail ? runIdOf(callerId, arrival.message_id) : newId();
          // A message that comes again keeps the terms that it got at first.
          if (parts.selling.find(run_id)) return run_id;
          if (!isForSale(team, agent) || parts.store.journal.find(run_id)) await begin(run_id, arrival);
          else {
            const payer = caller.origin?.team_name ?? caller.name;
            const chat_id = chatOf(arrival.context_id);
            await parts.selling.quote({ run_id, chat_id, prefix, team, agent, payer, arrival });
          }
          return run_id;
        },
      };
    };
    return { profile, tasksOf };
  }

  private requireRoom(prefix: string): void {
    const starting = [...this.starting.values()].filter((one) => one.prefix === prefix).length;
    if (starting + this.parts.store.callers.openVisits(prefix) >= OUTSIDE_MAX.openTasks)
      fail('refused', `A caller may have ${OUTSIDE_MAX.openTasks} open tasks. Wait for one, or cancel it.`);
  }

  private async start(
    run_id: string,
    input: { team_path: string; to: string; chat_id: string; allow?: string[] },
    { name, origin }: Caller,
    { body, message_id, context_id, trail = [] }: Arrival,
  ): Promise<void> {
    const { parts } = this;
    const mark = derivedId(hostname(), input.team_path, input.to);
    if (trail.includes(mark))
      fail('refused', 'The task has come back in a circle to an agent that is waiting for it.');
    if (trail.length >= OUTSIDE_MAX.hops)
      fail('refused', `A task may pass through ${OUTSIDE_MAX.hops} teams.`);
    const caller = origin?.team_name ?? name;
    const visit = { caller, context_id, message_id, trail: [...trail, mark], from_run: origin?.run_id };
    await this.parts.api.call('run.start', {
      ...input,
      prompt: textOf(body),
      arrival: { run_id, visit, body },
    });
    if (!origin) return;
    // The caller may have been stopped just now, when there was no run to stop with it.
    const asker = parts.runs.owned(origin.run_id)?.state.tasks.get(origin.task_id);
    const unwanted = asker ? !isWithAgent(asker) : parts.runs.summary(origin.run_id).ended_at !== null;
    if (unwanted) await this.parts.api.call('run.stop', { run_id });
  }
}
