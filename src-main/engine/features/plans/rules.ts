import { planLines, plansOf } from '../../../domain/features/plans';
import type { RunState } from '../../../domain/run/run-state';
import { abridged, latest } from '../../../domain/run/work-record';
import type { RunRules } from '../../runs/rules/settle';

const PLAN_CHARS = 1500;

/** A later turn is told of the plans that a model left unfinished. */
function describePlans(state: RunState): string[] {
  const open = [...plansOf(state)].filter(([, steps]) =>
    steps.some(({ status, source }) => status !== 'completed' && source !== 'routine'),
  );
  return latest(open, PLAN_CHARS, 'plans', ([id, steps]) =>
    abridged(`${state.nameOf(id)} left its plan so: ${planLines(steps).join('; ')}`, PLAN_CHARS),
  );
}

export const rules: RunRules = { workLines: describePlans };
