import { type Agent, type Team, nameOf } from '@protocol/team';
import { Crown, ExternalLink, Trash } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCall } from '../../bridge/use-call';
import { editTeam, useTeamPath } from '../../state/team';
import { deleteSelected } from '../../state/team-actions';
import { changeAgent } from '../../state/team-edits';
import { openTeam } from '../../state/teams';
import { attempt } from '../../state/toasts';
import { AgentTag, Avatar } from '../../ui/agent';
import { Button, IconButton } from '../../ui/button';
import { TextField } from '../../ui/fields';
import { Callout } from '../../ui/states';
import { AgentEdges } from './agent-edges';
import { Section } from './section';

/** A node that stands for another team. Its agents are edited in their own file. */
export function SubteamInspector({ team, agent }: { team: Team; agent: Agent }): ReactElement {
  const { id } = agent;
  const isLead = team.lead === id;
  const read = useCall('subteam.read', { team_path: useTeamPath(), team: agent.team ?? '' });
  const inner = read.value?.document;
  const problem = read.problem ?? read.value?.problem;
  const change = (values: Partial<Agent>): void => editTeam((now) => changeAgent(now, id, values));

  return (
    <div className="inspector">
      <div className="inspector-head stack">
        <div className="row">
          <Avatar agent={agent} large />
          <div className="grow">
            <h2 className="clip">{nameOf(agent)}</h2>
            <p className="field-note clip">id: {id}</p>
          </div>
          <IconButton
            label="Delete node"
            Icon={Trash}
            onClick={() => deleteSelected({ type: 'agent', id })}
          />
        </div>
        {problem && <Callout {...problem} />}
        <Button
          Icon={ExternalLink}
          disabled={!inner}
          onClick={() => inner && void attempt(openTeam(inner.path))}
        >
          Open this team
        </Button>
        <Button Icon={Crown} disabled={isLead} onClick={() => editTeam((now) => ({ ...now, lead: id }))}>
          {isLead ? 'Leads the team' : 'Make lead'}
        </Button>
        <TextField label="Name" value={agent.name} placeholder={id} onChange={(name) => change({ name })} />
        <TextField
          label="Description"
          multiline
          placeholder="What teammates are told about it"
          value={agent.description}
          onChange={(description) => change({ description })}
        />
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
