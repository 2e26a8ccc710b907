import type { Transport } from '@protocol/api';
import type { Problem } from '@protocol/problem';
import { create } from 'zustand';

/** Any command may be the one that comes upon damage, and it stays until the journal is repaired. */
export const useDamage = create<{ damage?: Problem }>(() => ({}));

export function watchingForDamage(transport: Transport): Transport {
  return {
    subscribe: (listener) => transport.subscribe(listener),
    async invoke(name, input) {
      const result = await transport.invoke(name, input);
      if (result.ok || result.problem.code !== 'journal_damaged') return result;
      // `muster repair` is refused while a window is open, and the window has its own button.
      const damage = { ...result.problem, command: undefined };
      useDamage.setState({ damage });
      return { ok: false, problem: damage };
    },
  };
}
