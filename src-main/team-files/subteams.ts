import { basename, dirname, resolve } from 'node:path';
import { fail, toProblem } from '../domain/problem';
import { limitsOf, nameOf } from '../domain/team/agents';
import { checkTeam } from '../domain/team/check';
import { EDGES } from '../domain/team/edge-kinds';
import { fillInputs, missingInputs, valuesOf } from '../domain/team/inputs';
import { mergeModel } from '../domain/team/model-layers';
import { innerId } from '../domain/team/subteams';
import { MAX } from '../protocol/limits';
import { MAX_SUBTEAM_DEPTH, type Subteam } from '../protocol/team/subteam';
import type { Agent, Team } from '../protocol/team/team';

export interface PlacedTeam {
  /** The file's real path. */
  path: string;
  team: Team;
  workspace?: string;
}

export interface Unfolded {
  team: Team;
  subteams?: Subteam[];
}

export const pathOfSubteam = (outerPath: string, reference: string): string =>
  resolve(dirname(outerPath), reference.trim().replaceAll('\\', '/'));

/**
 * The team with the agents and edges of every team that it uses as a node. A node stays, and hands each task to the
 * inner lead. So `next`, `review` and `backup` edges act on the whole inner team's result, and the lead may ask
 * whomever the node may.
 */
export async function unfold(
  outermost: PlacedTeam,
  read: (path: string) => Promise<PlacedTeam>,
): Promise<Unfolded> {
  if (!outermost.team.agents.some((agent) => agent.team)) return { team: outermost.team };
  const agents = [...outermost.team.agents];
  let edges = [...outermost.team.edges];
  const subteams: Subteam[] = [];
  /** For each inner agent, the teams that it is in, outermost first. */
  const ancestorsOf = new Map<Agent, PlacedTeam[]>();
  let depth = 0;
  const refuse = (cause: string): never => fail('team_invalid', `${outermost.path}: ${cause}`);

  // The list grows as it is walked, so nodes of inner teams have their turn too.
  for (const node of agents) {
    if (!node.team) continue;
    const ancestors = ancestorsOf.get(node) ?? [outermost];
    const inner = await read(pathOfSubteam((ancestors.at(-1) ?? outermost).path, node.team)).catch(
      (error: unknown) => {
        const { code, message, hint } = toProblem(error);
        const cause = `"${nameOf(node)}" stands for the team ${node.team}. ${message}`;
        return code === 'team_untrusted'
          ? fail(code, cause, { hint: 'Open that team, and trust it.' })
          : fail('team_invalid', `${outermost.path}: ${cause}`, { hint });
      },
    );
    const within = [...ancestors, inner];
    if (ancestors.some(({ path }) => path === inner.path))
      refuse(`A team cannot contain itself: ${within.map(({ path }) => basename(path)).join(' → ')}.`);
    if (ancestors.length > MAX_SUBTEAM_DEPTH) refuse(`Teams are nested more than ${MAX_SUBTEAM_DEPTH} deep.`);
    if (agents.length + inner.team.agents.length > MAX.agents)
      refuse(`With its inner teams, the team has more than ${MAX.agents} agents.`);
    if (inner.team.agents.some(({ remote }) => remote))
      refuse(`"${nameOf(node)}" stands for a team with agents that run elsewhere, which cannot be a node.`);
    const idOf = (id: string): string => innerId(node.id, id);
    const clash = agents.find(({ id }) => id.startsWith(idOf('')));
    if (clash) refuse(`Ids that begin with "${idOf('')}" are the inner team's. Rename "${clash.id}".`);

    // An input that the outermost team has too is filled when the run starts. Any other takes its default.
    const isAsked = (name: string): boolean => Object.hasOwn(outermost.team.inputs ?? {}, name);
    const defaults = valuesOf(inner.team);
    const unasked = missingInputs(inner.team, defaults).find((name) => !isAsked(name));
    if (unasked !== undefined)
      refuse(`"${nameOf(node)}" needs the input "${unasked}". Add it to this team's inputs.`);
    const own = Object.fromEntries(Object.entries(defaults).filter(([name]) => !isAsked(name)));

    for (const { position: _, ...agent } of fillInputs(inner.team, own).agents) {
      const model = mergeModel({}, node.model, inner.team.model, agent.model);
      const member = { ...agent, id: idOf(agent.id), name: nameOf(agent), model };
      if (member.id.length > 100) refuse(`The id "${member.id}" has more than 100 characters.`);
      agents.push(member);
      ancestorsOf.set(member, within);
    }
    const lead = idOf(inner.team.lead);
    edges = [
      ...edges.map((edge) =>
        edge.from === node.id && EDGES[edge.kind].isUsedByTool ? { ...edge, from: lead } : edge,
      ),
      { from: node.id, to: lead, kind: 'handoff' },
      ...inner.team.edges.map((edge) => ({ ...edge, from: idOf(edge.from), to: idOf(edge.to) })),
    ];
    if (edges.length > MAX.edges) refuse(`With its inner teams, the team has more than ${MAX.edges} edges.`);
    subteams.push({
      node: node.id,
      team_path: inner.path,
      workspace: within.slice(1).findLast(({ team }) => team.workspace?.trim())?.workspace,
      local_only: inner.team.local_only,
      mcp_servers: inner.team.mcp_servers,
    });
    depth = Math.max(depth, ancestors.length);
  }

  // A node's own handoff is no step that the user drew, so it does not use up the depth.
  const max_depth = Math.min(100, limitsOf(outermost.team).max_depth + depth);
  const team = { ...outermost.team, limits: { ...outermost.team.limits, max_depth }, agents, edges };
  const fault = checkTeam(team).find(({ severity }) => severity !== 'warning');
  return fault ? refuse(fault.message) : { team, subteams };
}
