// An agent with the `other_teams` ability names one outside its team, and a stand-in for that one joins the run.
import { derivedId } from '../../../bus/ids';
import { ProblemError, fail, toProblem } from '../../../domain/problem';
import { isWithAgent } from '../../../domain/run/task';
import { hasAbility } from '../../../domain/team/agents';
import type { DirectoryEntry } from '../../../protocol/frames/outside';
import type { Agent } from '../../../protocol/team/team';
import type { AssignedTask } from '../../runs/assigned-task';
import type { Run } from '../../runs/run';
import type { Listing } from '../discovery/search';
import type { Directory } from './directory';

const ID_CHARS = 100;

function standInFor({ address, name, team, description }: DirectoryEntry): Agent {
  const id = address.length > ID_CHARS ? `${address.slice(0, ID_CHARS - 17)}-${derivedId(address)}` : address;
  return { id, name: `${name} (${team})`, description, stands_for: address };
}

/** An offline check reaches nobody, so it takes the stand-in that its recording has. */
function recordedStandIn({ playback }: Run, name: string): Agent | undefined {
  const wanted = name.trim().toLowerCase();
  const ids = playback?.agentIds ?? [];
  const id = ids.find((one) => one.toLowerCase() === wanted || one.toLowerCase().startsWith(`${wanted}@`));
  return id === undefined ? undefined : { id, stands_for: id };
}

async function join(
  { run, task }: AssignedTask,
  directory: Directory,
  name: string,
  near: unknown,
): Promise<string> {
  const { state } = run;
  let agent = recordedStandIn(run, name);
  if (run.playback && !agent) throw near;
  if (!agent) {
    const found = await directory.find(state.start, name).catch((error: unknown) => {
      const far = toProblem(error);
      const isBare = far.code === 'unknown_agent' && !name.includes('@');
      throw new ProblemError(isBare ? { ...far, message: `${toProblem(near).message} ${far.message}` } : far);
    });
    if (found.team_path === state.start.team_path && state.agents.has(found.id)) return found.id;
    agent = standInFor(found);
  }
  if (!isWithAgent(task)) fail('cancelled', 'The task has ended.');
  if (!state.agents.has(agent.id)) run.record({ type: 'agent_joined', agent, outside: true });
  return agent.id;
}

/** For a name that is nobody's in the team. `unknown` is the error that says so. */
export function findOutsider(
  assigned: AssignedTask,
  directory: Directory,
  name: string,
  unknown: unknown,
): Promise<string> | undefined {
  const { run, task, brief } = assigned;
  if (hasAbility(brief.agent, 'other_teams')) return join(assigned, directory, name, unknown);
  if (!/.@./.test(name)) return undefined;
  return fail(
    'not_permitted',
    `${run.state.nameOf(task.agentId)} may not ask agents of other teams, such as "${name}".`,
    {
      hint: 'Give it the "other_teams" ability, or an edge to a node that stands for that agent.',
    },
  );
}

/** The public agents that a search by this task's agent may find. */
export async function publicListings({ run, brief }: AssignedTask, directory: Directory): Promise<Listing[]> {
  if (!hasAbility(brief.agent, 'other_teams')) return [];
  const { start } = run.state;
  const [own, { agents }] = await Promise.all([directory.ownAgents(start), directory.partnerAgents(start)]);
  return [...own, ...agents].flatMap((found) => (found.public ? { ...found, agent_id: found.address } : []));
}
