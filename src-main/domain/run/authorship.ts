import { textIn } from '../parts';
import { hasOwnModel } from '../team/agents';
import type { RunState } from './run-state';
import { modelStepsOf } from './shortened';

/** Whether Muster made the run's answer from results, as a small model's routines do, and no model wrote a line of it. */
export function isMadeByMuster({ agents, tasks, finished }: RunState): boolean {
  const answer = finished?.answer;
  const mayBeByHand = [...tasks.values()].some(({ replyHold }) => replyHold);
  if (!answer || mayBeByHand || [...agents.values()].some(hasOwnModel)) return false;
  const lines = [...tasks.values()]
    .flatMap(modelStepsOf)
    .flatMap(({ outcome }) => (outcome?.kind === 'reply' ? textIn(outcome.reply.parts).split('\n') : []));
  return !lines.some((line) => /[\p{L}\p{N}]/u.test(line) && answer.includes(line.trim()));
}
