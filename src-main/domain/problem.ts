import type { Problem, ProblemCode, Result } from '../protocol/problem';

type ProblemDetails = Partial<Pick<Problem, 'retryable' | 'hint' | 'command'>>;

export function problem(code: ProblemCode, message: string, details: ProblemDetails = {}): Problem {
  return { code, message, retryable: false, ...details };
}

/** Carries a problem up the stack. It becomes data again at each process edge. */
export class ProblemError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function fail(code: ProblemCode, message: string, details?: ProblemDetails): never {
  throw new ProblemError(problem(code, message, details));
}

export function toProblem(error: unknown, code: ProblemCode = 'internal'): Problem {
  if (error instanceof ProblemError) return error.problem;
  return problem(code, error instanceof Error ? error.message : String(error));
}

export function describeProblem({ message, hint, command }: Problem): string {
  return [message, hint, command && `Run: ${command}`].filter(Boolean).join(' ');
}

export function valueOf<T>(result: Result<T>): T {
  if (!result.ok) throw new ProblemError(result.problem);
  return result.value;
}

/** Never rejects. */
export async function resultOf<T>(work: () => T | Promise<T>, code?: ProblemCode): Promise<Result<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, problem: toProblem(error, code) };
  }
}

export function refuseIf(cause: Problem | undefined): void {
  if (cause) throw new ProblemError(cause);
}
