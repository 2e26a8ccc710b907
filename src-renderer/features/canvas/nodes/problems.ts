// What is wrong with each agent, and the ways to fix it.
import { useMemo } from 'react';
import { groupBy } from '@domain/groups';
import { isLocalProvider } from '@domain/providers';
import { nameOf, skillsOf } from '@domain/team/agents';
import { checkTeam } from '@domain/team/check';
import { heirsOf } from '@domain/team/lead';
import type { Problem } from '@protocol/problem';
import { DEFAULT_PROVIDER } from '@protocol/team/model';
import type { SkillFault } from '@protocol/team/skill';
import type { Agent, Team, TeamIssue } from '@protocol/team/team';
import { useCall } from '../../../bridge/use-call';
import { download } from '../../../entities/settings/models';
import { useSettings } from '../../../entities/settings/store';
import { addEdge, deleteSelected, editAgent, makeLead } from '../../../entities/team/actions';
import { agentOf, removeEdge, unlessEmpty } from '../../../entities/team/edits';
import { type ModelFault, concerns, modelOf, useModelFaults } from '../../../entities/team/model-faults';
import { removeSkill } from '../../../entities/team/skill-actions';
import { editTeam, useTeam } from '../../../entities/team/store';
import { openSkill, showSettings } from '../../../entities/window/dialogs';
import { select, showSidebar } from '../../../entities/window/selection';
import { useSubteamFaults } from './use-subteam-faults';

interface Fix {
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
  fixes: Fix[];
}

/** Of a long cycle, the edges that are offered for removal. */
const MOST_CUTS = 4;

const inspectFix = (id: string): Fix => ({
  label: 'Show it in the inspector',
  run: () => select({ type: 'agent', id }),
});

const leadFix = (id: string): Fix => ({ label: 'Make it the lead', run: () => makeLead(id) });

function ofWiring(
  team: Team,
  { agent_id: agentId, code, cycle = [], message, severity, path }: TeamIssue,
): AgentProblem[] {
  if (code === 'no_lead')
    return heirsOf(team).map(({ id }) => ({ agentId: id, title: 'No lead', message, fixes: [leadFix(id)] }));
  if (agentId === undefined) return [];

  const named = (id: string): string => nameOf(agentOf(team, id));
  const problem = { agentId, message, mild: severity === 'warning' };
  switch (code) {
    case 'unreachable': {
      const fixes = [
        { label: `Let ${named(team.lead)} ask it`, run: () => addEdge(team.lead, agentId) },
        leadFix(agentId),
        { label: 'Delete it', run: () => deleteSelected({ type: 'agent', id: agentId }) },
      ];
      return [{ ...problem, title: 'Nobody can ask it', fixes }];
    }
    case 'no_voters': {
      const abilities = unlessEmpty(agentOf(team, agentId).abilities?.filter((one) => one !== 'vote') ?? []);
      const run = (): void => editAgent(agentId, { abilities });
      return [{ ...problem, title: 'No voters', fixes: [{ label: 'Switch off its votes', run }] }];
    }
    case 'cycle': {
      // The newest edge comes first, as the likeliest to have closed the cycle.
      const fixes = team.edges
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
      return cycle.slice(1).map((id) => ({ ...problem, agentId: id, title: 'In a cycle', fixes }));
    }
    case 'bad_route': {
      const run = (): void => select({ type: 'edge', index: Number(path[1]) });
      return [
        {
          ...problem,
          title: 'Edge cannot work',
          fixes: [{ label: 'Show the edge', run }, inspectFix(agentId)],
        },
      ];
    }
    case 'not_routed':
      return [{ ...problem, title: 'A result goes nowhere', fixes: [inspectFix(agentId)] }];
    default:
      return [{ ...problem, title: 'Problem', fixes: [] }];
  }
}

function ofModel(team: Team, agent: Agent, { code, message, command }: ModelFault): AgentProblem {
  const problem = { agentId: agent.id, message };
  if (code === 'secret_missing' || code === 'no_keyring')
    return {
      ...problem,
      title: 'Secret missing',
      fixes: [{ label: 'Open the secrets', run: () => showSettings('secrets') }],
    };
  const {
    provider = DEFAULT_PROVIDER,
    name,
    base_url,
  } = modelOf(agent.id, useSettings.getState().default_model, team);
  const title = code === 'model_missing' ? 'Model missing' : 'Model not ready';
  const settings = { label: 'Open the model settings', run: () => showSettings('models') };
  // Which model an inner team wants is in its own file.
  if (agent.team) return { ...problem, title, fixes: [inspectFix(agent.id), settings] };
  const fixes: Fix[] = [];
  if (code === 'model_missing' && command && name && isLocalProvider(provider))
    fixes.push({ label: `Download ${name}`, run: () => void download(provider, name, { base_url }) });
  if (agent.model)
    fixes.push({ label: "Use the team's model", run: () => editAgent(agent.id, { model: undefined }) });
  else if (team.model)
    fixes.push({
      label: "Choose the team's model",
      run: () => showSidebar('team'),
    });
  return { ...problem, title, fixes: [...fixes, settings] };
}

function ofSkill({ id }: Agent, { name, path, problem }: SkillFault): AgentProblem {
  const look: Fix = path
    ? { label: `Edit ${name}`, run: () => openSkill({ name, path, agentId: id }) }
    : { label: 'Open the skill library', run: () => showSidebar('skills') };
  return {
    agentId: id,
    title: path ? 'Skill broken' : 'Skill missing',
    message: problem.message,
    fixes: [look, { label: `Take ${name} from it`, run: () => removeSkill(id, name) }],
  };
}

function ofSubteam({ id, team }: Agent, faults: Map<string, Problem>): AgentProblem[] {
  const fault = faults.get(team ?? '');
  if (!fault) return [];
  const remove = { label: 'Delete it', run: () => deleteSelected({ type: 'agent', id }) };
  return [{ agentId: id, title: 'Team cannot run', message: fault.message, fixes: [inspectFix(id), remove] }];
}

/** The skills in use that cannot be had. No MCP server is started to find out, so its tools are not judged. */
function useSkillFaults(): SkillFault[] | undefined {
  const file = useTeam((store) => store.file);
  const wanted = file?.trusted ? [...new Set(file.team.agents.flatMap(skillsOf))].toSorted() : [];
  const faults = useCall(
    'skill.list',
    { team_path: file?.path ?? '', wanted, without_servers: true },
    'skills',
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
    const worstFirst = all.toSorted((a, b) => Number(a.mild ?? false) - Number(b.mild ?? false));
    return groupBy(worstFirst, ({ agentId }) => agentId);
  }, [team, modelFaults, skillFaults, subteamFaults]);
}
