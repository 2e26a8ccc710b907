import type { Body } from '../../protocol/hiacp';
import { isSuccess } from '../messages';
import type { RunState } from '../run/run-state';
import { outerStepOf } from '../run/step-ids';
import type { Task } from '../run/task';
import { hasOwnModel } from '../team/agents';

/** Marks a reply that its agent's model had no word in. It may still pass on a teammate's answer. */
export const byMuster = (reply: Body): Body => ({ ...reply, content: { ...reply.content, by_muster: true } });

/** Whether words that are not Muster's may have come from this task into the run's answer. */
function mayAddWords({ via, reply, replyHold, steps }: Task): boolean {
  const answers = ['user', 'delegate', 'helper'].includes(via) && reply && isSuccess(reply);
  const askedInSkill = [...steps.values()].some(
    ({ id, input }) => input?.kind === 'model' && outerStepOf(id),
  );
  return replyHold !== undefined || askedInSkill || Boolean(answers && reply.content.by_muster !== true);
}

/** Whether Muster made the run's answer from results, as a small model's routines do. In doubt, it did not. */
export function isMadeByMuster({ agents, tasks, finished }: RunState): boolean {
  // An agent that runs elsewhere could set the mark on any text.
  if (!finished?.answer || [...agents.values()].some(hasOwnModel)) return false;
  return ![...tasks.values()].some(mayAddWords);
}
