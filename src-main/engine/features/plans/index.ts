import { isDeepStrictEqual } from 'node:util';
import { plansOf } from '../../../domain/features/plans';
import { refuseIf } from '../../../domain/problem';
import { chainOf } from '../../../domain/run/task';
import type { PlanSteps } from '../../../protocol/events/plan';
import type { Feature } from '../../feature';
import type { AssignedTask } from '../../runs/assigned-task';
import { openStep } from '../../runs/calls/steps';
import { checkAbility } from '../../runs/rules/permissions';
import { planAtStage } from './stages';

function setPlan({ run, task }: AssignedTask, agent_id: string, steps: PlanSteps, step_id?: string): null {
  if (!isDeepStrictEqual(plansOf(run.state).get(agent_id) ?? [], steps))
    run.record({ type: 'plan_set', task_id: task.id, step_id, agent_id, steps });
  return null;
}

/** The plan that an agent keeps for the user to see. */
export const plans = (): Feature => ({
  commands: {},
  calls: {
    set_plan(assigned, { step_id, steps }) {
      const { run, task } = assigned;
      // An outside coding agent keeps one by itself.
      if (!assigned.brief.agent.acp) refuseIf(checkAbility(run.state, task.agentId, 'plan'));
      if (step_id !== undefined) openStep(assigned, step_id);
      return setPlan(assigned, task.agentId, steps, step_id);
    },

    // A lead opens the stages, and those who work for it move them on. No other plan is touched.
    set_stage(assigned, { stage }) {
      const { state } = assigned.run;
      const isOfStages = (id: string): boolean => plansOf(state).get(id)?.[0]?.source === 'routine';
      const own = assigned.task.agentId;
      const isLead = state.edgesFrom(own, 'delegate').length > 0;
      const opens =
        stage === 'work' && isLead && !plansOf(state).has(own) && !checkAbility(state, own, 'plan');
      const lead =
        chainOf(assigned.task).find(({ agentId }) => isOfStages(agentId))?.agentId ?? (opens && own);
      if (!lead) return null;
      const isReviewed = state
        .edgesFrom(lead, 'delegate')
        .some(({ to }) => state.edgesFrom(to, 'review').length > 0);
      return setPlan(assigned, lead, planAtStage(plansOf(state).get(lead) ?? [], stage, isReviewed));
    },
  },
});
