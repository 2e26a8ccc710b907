import { MousePointerClick } from 'lucide-react';
import type { ReactElement } from 'react';
import { isStandIn } from '@domain/team/agents';
import { useTeam } from '../../entities/team/store';
import { useSelection } from '../../entities/window/selection';
import { Empty } from '../../ui/states';
import { AgentInspector } from './agent/agent';
import { CodingAgentInspector } from './agent/coding-agent';
import { StandInInspector } from './agent/stand-in';
import { SubteamInspector } from './agent/subteam';
import { EdgeInspector } from './edge';
import { SeveralInspector } from './several';
import './inspector.css';

export function Inspector(): ReactElement {
  const selected = useSelection((store) => store.selected);
  const team = useTeam((store) => store.team);
  const agent = selected?.type === 'agent' && team.agents.find(({ id }) => id === selected.id);
  if (agent && isStandIn(agent)) return <StandInInspector key={agent.id} team={team} agent={agent} />;
  if (agent && agent.acp)
    return <CodingAgentInspector key={agent.id} team={team} agent={agent} acp={agent.acp} />;
  if (agent && agent.team) return <SubteamInspector key={agent.id} team={team} agent={agent} />;
  if (agent) return <AgentInspector key={agent.id} team={team} agent={agent} />;
  const edge = selected?.type === 'edge' && team.edges[selected.index];
  if (edge) return <EdgeInspector key={selected.index} team={team} edge={edge} index={selected.index} />;
  if (selected?.type === 'nodes' && selected.agents.length > 0) return <SeveralInspector {...selected} />;
  return (
    <Empty
      Icon={MousePointerClick}
      title="Nothing selected"
      text="Select an agent or an edge on the canvas to edit it."
    />
  );
}
