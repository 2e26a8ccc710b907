import type { PlanSteps } from '../../protocol/events/plan';
import { clipped } from './figures';

const MARKS = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };

export const planLines = (steps: PlanSteps): string[] =>
  steps.map(({ text, status }) => `${MARKS[status]} ${clipped(text)}`);

export const planProgress = (steps: PlanSteps): string =>
  `${steps.filter(({ status }) => status === 'completed').length} of ${steps.length} done`;
