import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { nameOf } from '@domain/team/agents';
import type { Team } from '@protocol/team/team';
import { select } from '../../state/selection';
import { addEdge } from '../../state/team-actions';
import { freeKinds } from '../../state/team-edits';
import { AgentTag, Avatar } from '../../ui/agent';
import { Button } from '../../ui/button';
import { Menu, MenuItem } from '../../ui/menu';
import { Chip, PATTERNS } from '../../ui/patterns';

/** The edges that leave an agent. This is also how a team is wired by keyboard. */
export function AgentEdges({ team, id }: { team: Team; id: string }): ReactElement {
  const targets = team.agents.filter((agent) => freeKinds(team, id, agent.id).length > 0);
  return (
    <div className="edge-list">
      {team.edges.map(
        ({ from, to, kind }, index) =>
          from === id && (
            <button key={index} type="button" className="row" onClick={() => select({ type: 'edge', index })}>
              <AgentTag agent={team.agents.find((agent) => agent.id === to) ?? { id: to }} />
              <Chip {...PATTERNS[kind]} />
            </button>
          ),
      )}
      <Menu
        trigger={
          <Button Icon={Plus} disabled={targets.length === 0}>
            Add an edge
          </Button>
        }
      >
        {targets.map((agent) => (
          <MenuItem
            key={agent.id}
            icon={<Avatar agent={agent} />}
            label={nameOf(agent)}
            onSelect={() => addEdge(id, agent.id)}
          />
        ))}
      </Menu>
    </div>
  );
}
