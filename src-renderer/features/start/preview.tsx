import { type LucideIcon, Minus, Pencil, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { nameOf } from '@domain/team/agents';
import { type Difference, differences } from '@domain/team/change';
import type { Team } from '@protocol/team/team';
import { type Tone, toned } from '../../ui/looks/tone';
import { Diagram } from './diagram';

/** A larger team would be too small to read. */
const MOST_DRAWN = 16;

const SIGNS: Record<Difference['sign'], [LucideIcon, Tone, string]> = {
  '+': [Plus, 'green', 'Added'],
  '-': [Minus, 'red', 'Removed'],
  '~': [Pencil, 'amber', 'Changed'],
};

/** The team as it would be, and in words how that differs from `before`. */
export function Preview({ before, after }: { before?: Team; after: Team }): ReactElement {
  const changes = differences(before ?? { lead: '', agents: [], edges: [] }, after);
  const marked = before && new Set(changes.flatMap(({ agent }) => agent?.id ?? []));
  return (
    <section className="team-preview outlined" aria-label="Preview">
      {after.agents.length <= MOST_DRAWN && <Diagram team={after} marked={marked} />}
      <ul>
        {changes.map(({ sign, agent, text }, at) => {
          const [Icon, tone, word] = SIGNS[sign];
          return (
            <li key={at} style={toned(tone)}>
              <Icon className="sign" aria-hidden={false} aria-label={word} />
              <span>
                {agent && <strong>{nameOf(agent)} </strong>}
                {text}
              </span>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
