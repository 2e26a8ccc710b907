// Text of the team's `local_only` paths stays on this machine. It is read only while nobody elsewhere is at work or
// waits for the answer, and from then on nobody elsewhere gets a task.
import { privateTextOf } from '../../../domain/features/private-text';
import { problem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, isWithAgent } from '../../../domain/run/task';
import { isStandIn } from '../../../domain/team/agents';
import { LOCAL_ONLY, type PrivateText } from '../../../protocol/events/private-text';
import { USER } from '../../../protocol/hiacp';
import type { Problem } from '../../../protocol/problem';
import type { Secrets } from '../../agents/secrets';
import { placeOfModel } from './model-place';

export function keptHere({ from }: PrivateText, place: string): Problem {
  const message = `This chat has read ${from}, which is local only, so nothing of it can go to ${place}.`;
  return problem('local_only', message, { hint: 'Start a new chat for work that may leave this machine.' });
}

/** A server on this machine may pass its calls on to a service, which shows only once it has been asked. */
function usesService({ steps }: Task): boolean {
  return [...steps.values()].some(({ input }) => input?.kind === 'model' && input.capabilities?.hosted);
}

/** Undefined if the task is served on this machine. */
function placeOf(secrets: Secrets, state: RunState, task: Task, hosted: boolean): string | undefined {
  const agent = state.agents.get(task.agentId);
  if (!agent || task.agentId === USER) return undefined;
  const name = state.nameOf(agent.id);
  if (agent.acp) return `${name}, which is an outside program`;
  if (isStandIn(agent)) return `${name}, which is outside the team`;
  if (agent.remote) return `${name}, which somebody else starts`;
  const { default_model, team } = state.start;
  const service = hosted || usesService(task) ? 'a hosted service' : undefined;
  const place = placeOfModel(secrets, default_model, team, agent) ?? service;
  return place && `${name}, whose model runs at ${place}`;
}

/** Why no local-only file may be read now, if that is so. */
export function whyNotToRead(secrets: Secrets, state: RunState): string | undefined {
  const { mcp_client, visit, started_by } = state.start;
  const caller = mcp_client ?? visit?.caller ?? (started_by?.kind === 'api' ? 'an API client' : undefined);
  if (caller !== undefined) return `the answer goes to ${caller}`;
  const [place] = [...state.openTasks]
    .filter(isWithAgent)
    .flatMap((task) => placeOf(secrets, state, task, false) ?? []);
  return place && `its text could reach ${place}`;
}

/** For a task that is about to be handed out, or to call its model. `hosted` is what the model's server says. */
export function checkPlace(
  secrets: Secrets,
  state: RunState,
  task: Task,
  hosted = false,
): Problem | undefined {
  const kept = privateTextOf(state).get(LOCAL_ONLY);
  const place = kept && placeOf(secrets, state, task, hosted);
  return place ? keptHere(kept, place) : undefined;
}
