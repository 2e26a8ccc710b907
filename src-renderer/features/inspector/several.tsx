import { BookmarkPlus, CopyPlus, Trash } from 'lucide-react';
import type { ReactElement } from 'react';
import { listCommands, runCommand } from '../../state/commands';
import { type Nodes, select } from '../../state/selection';
import { useTeam } from '../../state/team';
import { AgentTag } from '../../ui/agent';
import { Button } from '../../ui/button';
import { counted } from '../../ui/format';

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
        <Button
          key={wanted}
          Icon={Icon}
          onClick={() =>
            listCommands()
              .filter(({ id }) => id === wanted)
              .forEach(runCommand)
          }
        >
          {label}
        </Button>
      ))}
      <div className="edge-list">
        {team.agents
          .filter(({ id }) => agents.includes(id))
          .map((agent) => (
            <button
              key={agent.id}
              type="button"
              className="row"
              onClick={() => select({ type: 'agent', id: agent.id })}
            >
              <AgentTag agent={agent} />
            </button>
          ))}
      </div>
    </div>
  );
}
