// What the inspectors of every kind of node have in common.
import { BookmarkPlus, Crown, MessageCircle, Trash } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { isStandIn, nameOf } from '@domain/team/agents';
import { checkTeam } from '@domain/team/check';
import type { Agent, Team } from '@protocol/team/team';
import { talkTo } from '../../../entities/chat/store';
import { changeAgentId, deleteSelected, editAgent, makeLead } from '../../../entities/team/actions';
import { suitingId } from '../../../entities/team/edits';
import { saveOwnAgents } from '../../../entities/team/own-agents';
import { useTeam } from '../../../entities/team/store';
import { Button, IconButton } from '../../../ui/controls/button';
import { TextField, fieldsOf } from '../../../ui/controls/fields';
import { Avatar } from '../../../ui/looks/agent';
import { Callout } from '../../../ui/states';

export interface NodeProps {
  team: Team;
  agent: Agent;
}

/** Ties fields to the keys of an agent. */
export const agentFields = (agent: Agent) => fieldsOf(agent, (values) => editAgent(agent.id, values));

export function NodeTitle({
  agent,
  deleteLabel = 'Delete node',
}: {
  agent: Agent;
  deleteLabel?: string;
}): ReactElement {
  const { id } = agent;
  return (
    <div className="row">
      <Avatar agent={agent} large />
      <div className="grow">
        <h2 className="clip">{nameOf(agent)}</h2>
        <p className="field-note clip">id: {id}</p>
      </div>
      {(isStandIn(agent) || !agent.team) && (
        <IconButton label="Chat with this agent" Icon={MessageCircle} onClick={() => talkTo(id)} />
      )}
      <IconButton label={deleteLabel} Icon={Trash} onClick={() => deleteSelected({ type: 'agent', id })} />
    </div>
  );
}

/** The title of an agent that does its own work, and what is wrong with it. */
export function AgentTitle({ team, agent }: NodeProps): ReactElement {
  return (
    <>
      <NodeTitle agent={agent} deleteLabel="Delete agent" />
      {checkTeam(team)
        .filter(({ agent_id }) => agent_id === agent.id)
        .map(({ message, severity }) => (
          <Callout key={message} message={message} tone={severity === 'warning' ? 'amber' : 'red'} />
        ))}
    </>
  );
}

export function MakeLead({ team, agent, grow }: NodeProps & { grow?: boolean }): ReactElement {
  const isLead = team.lead === agent.id;
  return (
    <Button className={grow ? 'grow' : ''} Icon={Crown} disabled={isLead} onClick={() => makeLead(agent.id)}>
      {isLead ? 'Leads the team' : 'Make lead'}
    </Button>
  );
}

export function LeadAndSave({ team, agent }: NodeProps): ReactElement {
  return (
    <div className="row">
      <MakeLead grow team={team} agent={agent} />
      <IconButton label="Save to your agents" Icon={BookmarkPlus} onClick={() => saveOwnAgents([agent.id])} />
    </div>
  );
}

export function NameAndDescription({ agent }: { agent: Agent }): ReactElement {
  const field = agentFields(agent);
  const [firstName] = useState(agent.name);
  // Others know a remote or public agent by its id.
  const id = useTeam(({ team }) =>
    agent.remote || agent.public || agent.name === firstName ? undefined : suitingId(team, agent),
  );
  return (
    <>
      <TextField label="Name" placeholder={agent.id} {...field('name')} />
      {id && (
        <Button look="quiet" className="follow-name" onClick={() => changeAgentId(agent.id, id)}>
          <span className="clip">Change its id to {id} too</span>
        </Button>
      )}
      <TextField
        label="Description"
        multiline
        placeholder="What teammates are told about it"
        {...field('description')}
      />
    </>
  );
}
