import { BookmarkPlus, CopyPlus, Trash } from 'lucide-react';
import type { ReactElement } from 'react';
import { useTeam } from '../../entities/team/store';
import { findCommand, runCommand } from '../../entities/window/commands';
import { type Nodes, select } from '../../entities/window/selection';
import { Button } from '../../ui/controls/button';
import { AgentTag } from '../../ui/looks/agent';
import { counted } from '../../ui/text/format';

const ACTIONS = [
  ['duplicate', 'Duplicate', CopyPlus],
  ['save-agent', 'Save to your agents', BookmarkPlus],
  ['delete', 'Delete', Trash],
] as const;

export function SeveralInspector({ agents, notes }: Nodes): ReactElement {
  const team = useTeam((store) => store.team);
  return (
    <div className="inspector-head stack">
      <h2>
        {counted(agents.length, 'agent')}
        {notes.length > 0 && ` and ${counted(notes.length, 'note')}`}
      </h2>
      {ACTIONS.map(([wanted, label, Icon]) => (
        <Button key={wanted} Icon={Icon} onClick={() => runCommand(findCommand(wanted))}>
          {label}
        </Button>
      ))}
      <div className="edge-list stack">
        {team.agents
          .filter(({ id }) => agents.includes(id))
          .map((agent) => (
            <button
              key={agent.id}
              type="button"
              className="row hoverable"
              onClick={() => select({ type: 'agent', id: agent.id })}
            >
              <AgentTag agent={agent} />
            </button>
          ))}
      </div>
    </div>
  );
}
