import { outputOf, stageOutputsOf } from '../../domain/run/output';
import type { RunState } from '../../domain/run/run-state';
import { usageOfRun } from '../../domain/run/usage';
import type { ResultDetails } from '../../protocol/views/result';
import { standingWarnings } from './rules/warnings';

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
