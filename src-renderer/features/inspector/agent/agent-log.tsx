import type { ReactElement } from 'react';
import { useCall } from '../../../bridge/use-call';
import { useTeamPath } from '../../../entities/team/store';
import { Pending } from '../../../ui/states';
import { clockTime } from '../../../ui/text/format';
import { useFollow } from '../../../ui/use-follow';

/** An agent that prints without end must not keep the window redrawing its log. */
const REST_MS = 250;

export function AgentLog({ agentId }: { agentId: string }): ReactElement {
  const scroller = useFollow();
  const { value: lines, problem } = useCall(
    'agent.log',
    { team_path: useTeamPath(), agent_id: agentId },
    (notice) => notice.type === 'log' && notice.agent_id === agentId,
    REST_MS,
  );
  return (
    <div ref={scroller} role="log" aria-label="Log" tabIndex={0} className="agent-log box">
      <div>
        {!lines && <Pending problem={problem} />}
        {lines?.length === 0 && <p className="faint">This agent has logged nothing.</p>}
        {lines?.map(({ at, level, text }, index) => (
          <pre key={index} data-level={level}>
            <span>
              {clockTime(at)} {level}
            </span>{' '}
            {text}
          </pre>
        ))}
      </div>
    </div>
  );
}
