import { ExternalLink } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Agent, Team } from '@protocol/team/team';
import { useCall } from '../../bridge/use-call';
import { editTeam, useTeamPath } from '../../state/team';
import { changeAgent } from '../../state/team-edits';
import { openTeam } from '../../state/teams';
import { attempt } from '../../state/toasts';
import { AgentTag } from '../../ui/agent';
import { Button } from '../../ui/button';
import { TextField } from '../../ui/fields';
import { Callout } from '../../ui/states';
import { AgentEdges } from './agent-edges';
import { MakeLead, NameAndDescription, NodeTitle } from './node-parts';
import { Section } from './section';

/** A node that stands for another team. Its agents are edited in their own file. */
export function SubteamInspector({ team, agent }: { team: Team; agent: Agent }): ReactElement {
  const { id } = agent;
  const read = useCall('subteam.read', { team_path: useTeamPath(), team: agent.team ?? '' });
  const inner = read.value?.document;
  const problem = read.problem ?? read.value?.problem;
  const change = (values: Partial<Agent>): void => editTeam((now) => changeAgent(now, id, values));

  return (
    <div className="inspector">
      <div className="inspector-head stack">
        <NodeTitle agent={agent} />
        {problem && <Callout {...problem} />}
        <Button
          Icon={ExternalLink}
          disabled={!inner}
          onClick={() => inner && void attempt(openTeam(inner.path))}
        >
          Open this team
        </Button>
        <MakeLead team={team} id={id} />
        <NameAndDescription agent={agent} onChange={change} />
        <TextField
          label="Team file"
          note="Relative to this team’s file."
          value={agent.team}
          check={(text) => (text.trim() ? undefined : 'Name a team file.')}
          onChange={(file) => change({ team: file })}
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
      <Section title="Edges">
        <AgentEdges team={team} id={id} />
      </Section>
    </div>
  );
}
