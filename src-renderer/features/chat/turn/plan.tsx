import { Circle, CircleCheck, CircleDot, type LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import { planProgress, plansOf } from '@domain/features/plans';
import type { RunState } from '@domain/run/run-state';
import type { PlanSteps } from '@protocol/events/plan';
import './plan.css';

const LOOKS: Record<PlanSteps[number]['status'], { label: string; Icon: LucideIcon }> = {
  pending: { label: 'To do', Icon: Circle },
  in_progress: { label: 'In progress', Icon: CircleDot },
  completed: { label: 'Done', Icon: CircleCheck },
};

/** The latest plan of each agent that keeps one. */
export function Plans({ state }: { state: RunState }): ReactElement[] {
  const plans = [...plansOf(state)].filter(([, steps]) => steps.length > 0);
  return plans.map(([agentId, steps]) => {
    const title = agentId === state.start.to ? 'Plan' : `${state.nameOf(agentId)}’s plan`;
    return (
      <section key={agentId} className="card plan stack box" role="group" aria-label={title}>
        <header className="row">
          <h3>{title}</h3>
          <span className="faint">{planProgress(steps)}</span>
        </header>
        <ol>
          {steps.map(({ text, status }, at) => {
            const { label, Icon } = LOOKS[status];
            return (
              <li key={at} data-status={status}>
                <Icon role="img" aria-label={label} />
                {text}
              </li>
            );
          })}
        </ol>
      </section>
    );
  });
}
