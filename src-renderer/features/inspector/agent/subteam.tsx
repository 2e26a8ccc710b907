import { ExternalLink } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCall } from '../../../bridge/use-call';
import { openTeam } from '../../../entities/navigation/open-team';
import { useTeamPath } from '../../../entities/team/store';
import { Button } from '../../../ui/controls/button';
import { TextField } from '../../../ui/controls/fields';
import { AgentTag } from '../../../ui/looks/agent';
import { Callout } from '../../../ui/states';
import { Section } from '../section';
import { AgentEdges } from './agent-edges';
import { MakeLead, NameAndDescription, type NodeProps, NodeTitle, agentFields } from './node-parts';

/** A node that stands for another team. Its agents are edited in their own file. */
export function SubteamInspector({ team, agent }: NodeProps): ReactElement {
  const read = useCall('subteam.read', { team_path: useTeamPath(), team: agent.team ?? '' });
  const inner = read.value?.document;
  const problem = read.problem ?? read.value?.problem;
  const field = agentFields(agent);

  return (
    <div className="inspector">
      <div className="inspector-head stack">
        <NodeTitle agent={agent} />
        {problem && <Callout {...problem} />}
        <Button Icon={ExternalLink} disabled={!inner} onClick={() => inner && openTeam(inner.path)}>
          Open this team
        </Button>
        <MakeLead team={team} agent={agent} />
        <NameAndDescription agent={agent} />
        <TextField
          label="Team file"
          note="Relative to this team’s file."
          check={(text) => (text.trim() ? undefined : 'Name a team file.')}
          {...field('team')}
        />
      </div>
      {inner && (
        <Section title="Agents">
          {inner.team.agents.map((member) => (
            <div key={member.id} className="row">
              <AgentTag agent={member} />
              {member.id === inner.team.lead && <span className="faint">gets each task</span>}
            </div>
          ))}
        </Section>
      )}
      <AgentEdges team={team} agent={agent} />
    </div>
  );
}
