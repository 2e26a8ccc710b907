// A skill's own model calls are steps inside the skill's step. Journals store that relation in the inner step's id.

export const innerStepId = (outerId: string, key: string): string => `${outerId}/${key}`;

/** The skill step that made this one. Undefined for a step of the agent's own loop. */
export function outerStepOf(stepId: string): string | undefined {
  const end = stepId.indexOf('/');
  return end < 0 ? undefined : stepId.slice(0, end);
}
