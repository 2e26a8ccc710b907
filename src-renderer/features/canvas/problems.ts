// What is wrong with each agent, and the ways to mend it.
import { useMemo } from 'react';
import { isLocalProvider } from '@domain/providers';
import { nameOf, skillsOf } from '@domain/team/agents';
import { checkTeam } from '@domain/team/check';
import { heirsOf } from '@domain/team/lead';
import type { Problem } from '@protocol/problem';
import { DEFAULT_PROVIDER } from '@protocol/team/model';
import type { SkillFault } from '@protocol/team/skill';
import type { Agent, Team, TeamIssue } from '@protocol/team/team';
import { useCall } from '../../bridge/use-call';
import { type ModelFault, concerns, modelOf, useModelFaults } from '../../state/model-faults';
import { download } from '../../state/models';
import { select, showSettings, useSelection } from '../../state/selection';
import { useSettings } from '../../state/settings';
import { setCoordinator, takeSkill } from '../../state/skill-actions';
import { openSkill } from '../../state/skills';
import { editTeam, useTeam } from '../../state/team';
import { addEdge, deleteSelected, makeLead } from '../../state/team-actions';
import { changeAgent, removeEdge, unlessEmpty } from '../../state/team-edits';
import { useSubteamFaults } from './use-subteam-faults';

export interface Mend {
  label: string;
  run: () => void;
}

export interface AgentProblem {
  agentId: string;
  /** Short enough for the node. */
  title: string;
  message: string;
  /** The team runs all the same. */
  mild?: boolean;
  mends: Mend[];
}

/** Of a long cycle, the edges that are offered for removal. */
const MOST_CUTS = 4;

const inspect = (id: string): Mend => ({
  label: 'Show it in the inspector',
  run: () => select({ type: 'agent', id }),
});

const crown = (id: string): Mend => ({ label: 'Make it the lead', run: () => makeLead(id) });

function ofWiring(
  team: Team,
  { agent_id: agentId, code, cycle = [], message, severity }: TeamIssue,
): AgentProblem[] {
  if (code === 'no_lead')
    return heirsOf(team).map(({ id }) => ({ agentId: id, title: 'No lead', message, mends: [crown(id)] }));
  if (agentId === undefined) return [];
  const agentOf = (id: string): Agent => team.agents.find((agent) => agent.id === id) ?? { id };
  const named = (id: string): string => nameOf(agentOf(id));
  const problem = { agentId, message, mild: severity === 'warning' };
  switch (code) {
    case 'unreachable': {
      const mends = [
        { label: `Let ${named(team.lead)} ask it`, run: () => addEdge(team.lead, agentId) },
        crown(agentId),
        { label: 'Delete it', run: () => deleteSelected({ type: 'agent', id: agentId }) },
      ];
      return [{ ...problem, title: 'Nobody can ask it', mends }];
    }
    case 'no_voters': {
      const abilities = unlessEmpty(agentOf(agentId).abilities?.filter((one) => one !== 'vote') ?? []);
      const run = (): void => editTeam((now) => changeAgent(now, agentId, { abilities }));
      return [{ ...problem, title: 'No voters', mends: [{ label: 'Switch off its votes', run }] }];
    }
    case 'cycle': {
      // The newest edge comes first, as the likeliest to have closed the cycle.
      const mends = team.edges
        .flatMap(({ from, to, kind }, index) =>
          kind === 'next' && cycle.includes(from) && cycle[cycle.indexOf(from) + 1] === to
            ? {
                label: `Remove the edge ${named(from)} → ${named(to)}`,
                run: () => editTeam((now) => removeEdge(now, index)),
              }
            : [],
        )
        .toReversed()
        .slice(0, MOST_CUTS);
      return cycle.slice(1).map((id) => ({ ...problem, agentId: id, title: 'In a cycle', mends }));
    }
    default:
      return [{ ...problem, title: 'Problem', mends: [] }];
  }
}

function ofModel(team: Team, agent: Agent, { code, message, command }: ModelFault): AgentProblem {
  const problem = { agentId: agent.id, message };
  if (code === 'secret_missing' || code === 'no_keyring')
    return {
      ...problem,
      title: 'Secret missing',
      mends: [{ label: 'Open the secrets', run: () => showSettings('secrets') }],
    };
  const {
    provider = DEFAULT_PROVIDER,
    name,
    base_url,
  } = modelOf(agent.id, useSettings.getState().default_model, team);
  const title = code === 'model_missing' ? 'Model missing' : 'Model not ready';
  const settings = { label: 'Open the model settings', run: () => showSettings('models') };
  // Which model an inner team wants is in its own file.
  if (agent.team) return { ...problem, title, mends: [inspect(agent.id), settings] };
  const mends: Mend[] = [];
  if (code === 'model_missing' && command && name && isLocalProvider(provider))
    mends.push({ label: `Download ${name}`, run: () => void download(provider, name, { base_url }) });
  if (agent.model)
    mends.push({
      label: "Use the team's model",
      run: () => editTeam((now) => changeAgent(now, agent.id, { model: undefined })),
    });
  else if (team.model)
    mends.push({
      label: "Choose the team's model",
      run: () => useSelection.setState({ sidebarTab: 'team' }),
    });
  return { ...problem, title, mends: [...mends, settings] };
}

function ofSkill({ id, coordinator }: Agent, { name, path, problem }: SkillFault): AgentProblem {
  function remove(): void {
    if (coordinator === name) setCoordinator(id, undefined);
    takeSkill(id, name);
  }
  const look: Mend = path
    ? { label: `Edit ${name}`, run: () => openSkill({ name, path, agentId: id }) }
    : { label: 'Open the skill library', run: () => useSelection.setState({ sidebarTab: 'skills' }) };
  return {
    agentId: id,
    title: path ? 'Skill broken' : 'Skill missing',
    message: problem.message,
    mends: [look, { label: `Take ${name} from it`, run: remove }],
  };
}

function ofSubteam({ id, team }: Agent, faults: Map<string, Problem>): AgentProblem[] {
  const fault = faults.get(team ?? '');
  if (!fault) return [];
  const remove = { label: 'Delete it', run: () => deleteSelected({ type: 'agent', id }) };
  return [{ agentId: id, title: 'Team cannot run', message: fault.message, mends: [inspect(id), remove] }];
}

/** The skills in use that cannot be had. No MCP server is started to find out, so its tools are not judged. */
function useSkillFaults(): SkillFault[] | undefined {
  const file = useTeam((store) => store.file);
  const wanted = file?.trusted ? [...new Set(file.team.agents.flatMap(skillsOf))].toSorted() : [];
  const faults = useCall(
    'skill.list',
    { team_path: file?.path ?? '', wanted, without_servers: true },
    ({ type }) => type === 'skills',
  ).value?.faults;
  const hasServers = Object.keys(file?.team.mcp_servers ?? {}).length > 0;
  return useMemo(() => faults?.filter(({ path }) => path || !hasServers), [faults, hasServers]);
}

/** By agent. */
export function useProblems(): Map<string, AgentProblem[]> {
  const team = useTeam((store) => store.team);
  const modelFaults = useModelFaults(({ faults }) => faults);
  const skillFaults = useSkillFaults();
  const subteamFaults = useSubteamFaults();
  return useMemo(() => {
    const all = [
      ...checkTeam(team).flatMap((issue) => ofWiring(team, issue)),
      ...team.agents.flatMap((agent) => [
        ...ofSubteam(agent, subteamFaults),
        ...modelFaults
          .filter((fault) => concerns(fault, agent.id))
          .map((fault) => ofModel(team, agent, fault)),
        ...(skillFaults ?? [])
          .filter(({ name }) => skillsOf(agent).includes(name))
          .map((fault) => ofSkill(agent, fault)),
      ]),
    ];
    const byAgent = new Map<string, AgentProblem[]>();
    for (const problem of all.toSorted((a, b) => Number(a.mild ?? false) - Number(b.mild ?? false)))
      byAgent.set(problem.agentId, [...(byAgent.get(problem.agentId) ?? []), problem]);
    return byAgent;
  }, [team, modelFaults, skillFaults, subteamFaults]);
}
