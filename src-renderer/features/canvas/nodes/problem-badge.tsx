import { TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { toned } from '../../../ui/looks/tone';
import { below, openMenu } from '../store';
import type { AgentProblem } from './problems';

/** Names an agent's worst problem on its node, and opens the fixes. */
export function ProblemBadge({
  problems: [first, ...others],
}: {
  problems: AgentProblem[];
}): ReactElement | null {
  if (!first) return null;
  return (
    <button
      type="button"
      className="node-problem nodrag nopan row"
      style={toned(first.mild ? 'amber' : 'red')}
      aria-haspopup="menu"
      onKeyDown={(event) => (event.key === 'Enter' || event.key === ' ') && event.stopPropagation()}
      onClick={(event) => {
        event.stopPropagation();
        openMenu({ type: 'problems', agentId: first.agentId, at: below(event.currentTarget) });
      }}
    >
      <TriangleAlert />
      {first.title}
      {others.length > 0 && ` +${others.length}`} <strong>Fix</strong>
    </button>
  );
}
