import type { Problem } from '../problem';

/** What a run's result says beside its answer, the same on the command line, over MCP and in a batch. */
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
