import { create } from 'zustand';
import { ProblemError } from '@domain/problem';
import type { Api, DesktopBridge } from '@protocol/api';
import type { Problem } from '@protocol/problem';
import { socketTransport } from './socket';

declare global {
  interface Window {
    muster?: DesktopBridge;
  }
}

/** Absent in a browser. */
export const desktop = window.muster;

export const useConnection = create(() => ({ connected: true }));

/** Any command may be the one that comes upon damage, and it stays until the journal is repaired. */
export const useDamage = create<{ damage?: Problem }>(() => ({}));

const transport =
  desktop ??
  socketTransport(`ws://${location.host}/api`, (connected) => useConnection.setState({ connected }));

export const api: Api = {
  async call(name, input) {
    const result = await transport.invoke(name, input);
    if (result.ok) return result.value as never;
    if (result.problem.code !== 'journal_damaged') throw new ProblemError(result.problem);
    // `muster repair` is refused while a window is open, and the window has its own button.
    const damage = { ...result.problem, command: undefined };
    useDamage.setState({ damage });
    throw new ProblemError(damage);
  },
  subscribe: (listener) => transport.subscribe(listener),
};

/** Notices are missed while the connection is down, so whatever shows them must ask again. */
export function onReconnect(listener: () => void): () => void {
  return useConnection.subscribe((now, before) => {
    if (now.connected && !before.connected) listener();
  });
}
