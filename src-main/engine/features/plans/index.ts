import { isDeepStrictEqual } from 'node:util';
import { refuseIf } from '../../../domain/problem';
import type { Feature } from '../../feature';
import { openStep } from '../../runs/calls/steps';
import { checkAbility } from '../../runs/rules/permissions';

/** The plan that an agent keeps for the user to see. */
export const plans = (): Feature => ({
  commands: {},
  calls: {
    set_plan(assigned, { step_id, steps }) {
      const { run, task } = assigned;
      // An outside coding agent keeps one by itself.
      if (!assigned.brief.agent.acp) refuseIf(checkAbility(run.state, task.agentId, 'plan'));
      openStep(assigned, step_id);
      if (!isDeepStrictEqual(run.state.plans.get(task.agentId), steps))
        run.record({ type: 'plan_set', task_id: task.id, step_id, agent_id: task.agentId, steps });
      return null;
    },
  },
});
