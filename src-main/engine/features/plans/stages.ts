// The stages of a small model's routine on a project, as a plan.
import { planAt } from '../../../domain/features/plans';
import type { PlanSteps, Stage } from '../../../protocol/events/plan';

const WORDS = {
  work: 'Have the coder do the work',
  test: 'Run the tests',
  find: 'Find the code',
  change: 'Change it, and test the change',
  review: 'Review the diff',
};
const OF_REPAIR = [WORDS.test, WORDS.find, WORDS.change];

/** The work is one stage, until the coder shows that it makes a repair. */
export function planAtStage(plan: PlanSteps, stage: Stage, isReviewed: boolean): PlanSteps {
  if (stage === 'none') return [];
  const shown = plan.map(({ text }) => text);
  if (stage === 'done') return planAt(shown, shown.length, 'routine');
  const ofWork = stage === 'work' ? [WORDS.work] : OF_REPAIR;
  const texts = stage === 'review' ? shown : [...ofWork, ...(isReviewed ? [WORDS.review] : [])];
  return texts.includes(WORDS[stage]) ? planAt(texts, texts.indexOf(WORDS[stage]), 'routine') : plan;
}
