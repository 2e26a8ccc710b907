import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { routeLabel } from '@domain/routing/routes';
import { nameOf } from '@domain/team/agents';
import { clipped } from '@domain/words/figures';
import { addEdge } from '../../../entities/team/actions';
import { agentOf, freeKinds } from '../../../entities/team/edits';
import { select } from '../../../entities/window/selection';
import { Button } from '../../../ui/controls/button';
import { AgentTag, Avatar } from '../../../ui/looks/agent';
import { Chip, PATTERNS } from '../../../ui/looks/patterns';
import { Menu, MenuItem } from '../../../ui/overlays/menu';
import { Section } from '../section';
import type { NodeProps } from './node-parts';

/** The edges that leave an agent. This is also how a team is wired by keyboard. */
export function AgentEdges({ team, agent: { id } }: NodeProps): ReactElement {
  const targets = team.agents.filter((agent) => freeKinds(team, id, agent.id).length > 0);
  return (
    <Section title="Edges" folded>
      <div className="edge-list stack">
        {team.edges.map(
          (edge, index) =>
            edge.from === id && (
              <button
                key={index}
                type="button"
                className="row hoverable"
                onClick={() => select({ type: 'edge', index })}
              >
                <AgentTag agent={agentOf(team, edge.to)} />
                <Chip
                  {...PATTERNS[edge.kind]}
                  label={clipped(routeLabel(edge) ?? PATTERNS[edge.kind].label, 20)}
                />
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
    </Section>
  );
}
