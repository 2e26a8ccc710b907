// How the user has arranged the window. It is kept in the window's own storage, from one start to the next.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

interface View {
  /** The panes' sizes, in pixels. */
  sidebar: number;
  chat: number;
  trace: number;
  traceOpen: boolean;
  snap: boolean;
  /** Null shows it for a team that is too large to see at once. */
  minimap: boolean | null;
  notifications: boolean;
}

const PANE_SIZES = { sidebar: 256, chat: 392, trace: 266 };

export const useView = create<View>()(
  persist((): View => ({ ...PANE_SIZES, traceOpen: true, snap: true, minimap: null, notifications: true }), {
    name: 'muster.view',
    version: 1,
  }),
);
