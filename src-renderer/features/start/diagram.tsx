import { type ReactElement, useId, useMemo } from 'react';
import { nameOf } from '@domain/team/agents';
import type { Team } from '@protocol/team/team';
import { AGENT_SIZE, placeAgents } from '../../entities/team/layout';
import { Avatar } from '../../ui/looks/agent';
import { PATTERNS } from '../../ui/looks/patterns';

const [WIDTH, HEIGHT] = [128, 28];
/** From the canvas's sizes to these. */
const [SCALE_X, SCALE_Y] = [0.46, 0.28];
const MARGIN = 6;

/** A team in small, laid out afresh. The agents in `marked` stand out. It is for the eye: words go beside it. */
export function Diagram({ team, marked }: { team: Team; marked?: Set<string> }): ReactElement {
  const arrow = useId();
  const agents = useMemo(() => {
    const loose = team.agents.map((agent) => ({ ...agent, position: undefined }));
    return placeAgents({ ...team, agents: loose }).map((agent) => ({
      agent,
      x: (agent.position.x + AGENT_SIZE.width / 2) * SCALE_X - WIDTH / 2,
      y: (agent.position.y + AGENT_SIZE.height / 2) * SCALE_Y - HEIGHT / 2,
    }));
  }, [team]);
  const [xs, ys] = [agents.map(({ x }) => x), agents.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  const [width, height] = [Math.max(...xs) + WIDTH + MARGIN - left, Math.max(...ys) + HEIGHT + MARGIN - top];
  const byId = new Map(agents.map((one) => [one.agent.id, one]));

  return (
    <div className="diagram" aria-hidden>
      <svg viewBox={`${left} ${top} ${width} ${height}`} width={width} height={height}>
        <marker id={arrow} viewBox="0 0 6 6" refX={6} refY={3} markerWidth={5} markerHeight={5} orient="auto">
          <path d="M0 0L6 3L0 6z" fill="context-stroke" />
        </marker>
        {team.edges.map(({ from, to, kind }, at) => {
          const [start, end] = [byId.get(from), byId.get(to)];
          if (!start || !end) return null;
          const forward = end.x >= start.x;
          const [x1, x2] = forward ? [start.x + WIDTH, end.x] : [start.x, end.x + WIDTH];
          const [y1, y2] = [start, end].map(({ y }) => y + HEIGHT / 2 + (forward ? 0 : 7));
          const middle = (x1 + x2) / 2;
          return (
            <path
              key={at}
              d={`M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`}
              fill="none"
              stroke={`var(--${PATTERNS[kind].tone})`}
              strokeWidth={1.2}
              markerEnd={`url(#${arrow})`}
            />
          );
        })}
        {agents.map(({ agent, x, y }) => (
          <foreignObject key={agent.id} x={x} y={y} width={WIDTH} height={HEIGHT}>
            <div className="diagram-agent row raised" data-marked={marked?.has(agent.id)}>
              <Avatar agent={agent} />
              <span className="clip">{nameOf(agent)}</span>
            </div>
          </foreignObject>
        ))}
      </svg>
    </div>
  );
}
