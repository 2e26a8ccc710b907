import { useState } from 'react';
import { resultOf } from '@domain/problem';
import { Problem } from '@protocol/problem';

interface Action {
  busy: boolean;
  /** Why the last work failed. */
  problem?: Problem;
  /** Does nothing while earlier work is under way. */
  run: (work: () => unknown) => Promise<void>;
  clear: () => void;
}

/** For work whose failure is shown in its own form, and not as a toast. */
export function useAction(): Action {
  const [{ busy, problem }, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  async function run(work: () => unknown): Promise<void> {
    if (busy) return;
    setState({ busy: true, problem });
    const result = await resultOf(work);
    setState({ busy: false, problem: result.ok ? undefined : result.problem });
  }
  return { busy, problem, run, clear: () => setState((state) => ({ busy: state.busy })) };
}
