// What a run's result says beside its answer, the same on the command line and over MCP.
import { describeProblem } from '../../../domain/problem';
import { outputOf, stageOutputsOf } from '../../../domain/run/output';
import type { RunState } from '../../../domain/run/run-state';
import { usageOfRun } from '../../../domain/run/usage';
import { standingWarnings } from '../../../engine/runs/rules/warnings';
import type { Problem } from '../../../protocol/problem';

export interface ResultDetails {
  /** The answer as data, or null. */
  output: unknown;
  /** The typed results on the way to the answer, by agent. */
  outputs: Record<string, unknown>;
  warnings: Pick<Problem, 'code' | 'message'>[];
  usage: {
    calls: number;
    input_tokens: number;
    output_tokens: number;
    /** In dollars. Null if no model had a price. */
    cost: number | null;
  };
}

/** Without a state, for a run that could not start. */
export function detailsOf(state?: RunState): ResultDetails {
  const {
    calls = 0,
    input_tokens = 0,
    output_tokens = 0,
    cost = null,
  } = state ? usageOfRun(state).total : {};
  return {
    output: state ? outputOf(state) : null,
    outputs: state ? stageOutputsOf(state) : {},
    warnings: state ? standingWarnings(state).map(({ code, message }) => ({ code, message })) : [],
    usage: { calls, input_tokens, output_tokens, cost },
  };
}

export function warningLines(state: RunState): string[] {
  return standingWarnings(state).map((warning) => `Warning: ${describeProblem(warning)}`);
}
