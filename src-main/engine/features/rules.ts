import type { RunRules } from '../runs/rules/settle';

/** Each feature's `rules.ts`. They are apart from the list of features, so that a thread can load them without the engine. */
export const FEATURE_RULES = Object.values(
  import.meta.glob<RunRules>('./*/rules.ts', { import: 'rules', eager: true }),
);
