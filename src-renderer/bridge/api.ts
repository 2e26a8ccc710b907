import { create } from 'zustand';
import { apiOver } from '@domain/api';
import type { DesktopBridge } from '@protocol/api';
import { watchingForDamage } from './damage';
import { socketTransport } from './socket';

declare global {
  interface Window {
    muster?: DesktopBridge;
  }
}

/** Absent in a browser. */
export const desktop = window.muster;

export const useConnection = create(() => ({ connected: true }));

export const api = apiOver(
  watchingForDamage(
    desktop ??
      socketTransport(`ws://${location.host}/api`, (connected) => useConnection.setState({ connected })),
  ),
);

/** Notices are missed while the connection is down, so whatever shows them must ask again. */
export function onReconnect(listener: () => void): () => void {
  return useConnection.subscribe((now, before) => {
    if (now.connected && !before.connected) listener();
  });
}
