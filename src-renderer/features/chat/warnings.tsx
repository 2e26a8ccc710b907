import { Scissors } from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunState } from '@domain/run/run-state';
import { Callout } from '../../ui/states';

/** While a run goes on, all that it has warned of. At its end, only what later work did not make good. */
export function Warnings({ state }: { state: RunState }): ReactElement[] {
  const warnings = state.finished?.warnings ?? [...state.warnings.values()].map(({ problem }) => problem);
  return warnings.map((warning, at) => (
    <Callout key={at} {...warning} tone="amber" Icon={warning.code === 'reply_cut' ? Scissors : undefined} />
  ));
}
