import { PLAN_MAX, type PlanSteps } from '../../protocol/events/plan';
import { runPart } from '../run/run-state';
import { clipped } from '../words/figures';

/** The latest of each agent. */
export const plansOf = runPart(
  () => new Map<string, PlanSteps>(),
  (plans, event) => event.type === 'plan_set' && plans.set(event.agent_id, event.steps),
);

const MARKS = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };

export const planLines = (steps: PlanSteps): string[] =>
  steps.map(({ text, status }) => `${MARKS[status]} ${clipped(text)}`);

const SOURCES = { request: 'the parts of your request', routine: 'Muster’s routine for a small model' };

export function planProgress(steps: PlanSteps): string {
  const source = steps[0]?.source;
  const done = steps.filter(({ status }) => status === 'completed').length;
  return `${done} of ${steps.length} done${source ? ` (${SOURCES[source]})` : ''}`;
}

/** A plan that no model wrote, of which the first `done` steps are over. */
export const planAt = (texts: string[], done: number, source: keyof typeof SOURCES): PlanSteps =>
  texts.map((text, at) => ({
    text: clipped(text, PLAN_MAX.chars - 1),
    status: at < done ? 'completed' : at === done ? 'in_progress' : 'pending',
    source,
  }));
