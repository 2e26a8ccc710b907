// What the inspectors of every kind of node have in common.
import { Crown, Trash } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { nameOf } from '@domain/team/agents';
import type { Agent, Team } from '@protocol/team/team';
import { deleteSelected, makeLead } from '../../state/team-actions';
import { Avatar } from '../../ui/agent';
import { Button, IconButton } from '../../ui/button';
import { TextField } from '../../ui/fields';

/** The props of a group of fields that edits an agent. */
export interface AgentFields {
  agent: Agent;
  onChange: (values: Partial<Agent>) => void;
}

export function NodeTitle({
  agent,
  deleteLabel = 'Delete node',
  children,
}: {
  agent: Agent;
  deleteLabel?: string;
  children?: ReactNode;
}): ReactElement {
  const { id } = agent;
  return (
    <div className="row">
      <Avatar agent={agent} large />
      <div className="grow">
        <h2 className="clip">{nameOf(agent)}</h2>
        <p className="field-note clip">id: {id}</p>
      </div>
      {children}
      <IconButton label={deleteLabel} Icon={Trash} onClick={() => deleteSelected({ type: 'agent', id })} />
    </div>
  );
}

export function MakeLead({
  team,
  id,
  className,
}: {
  team: Team;
  id: string;
  className?: string;
}): ReactElement {
  const isLead = team.lead === id;
  return (
    <Button className={className} Icon={Crown} disabled={isLead} onClick={() => makeLead(id)}>
      {isLead ? 'Leads the team' : 'Make lead'}
    </Button>
  );
}

export function NameAndDescription({ agent, onChange }: AgentFields): ReactElement {
  return (
    <>
      <TextField
        label="Name"
        value={agent.name}
        placeholder={agent.id}
        onChange={(name) => onChange({ name })}
      />
      <TextField
        label="Description"
        multiline
        placeholder="What teammates are told about it"
        value={agent.description}
        onChange={(description) => onChange({ description })}
      />
    </>
  );
}
