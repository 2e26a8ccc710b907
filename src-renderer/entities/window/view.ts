// How the user has arranged the window. It is kept in the window's own storage, from one start to the next.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type Layout = 'work' | 'build' | 'debug';

/** In pixels, or as a share that grows with the window until the user sets a size. Each layout has panes of its own. */
const PANE_SIZES = {
  chats: 248,
  files: 320,
  sidebar: 300,
  chat: 368,
  trace: 232,
  replay: '31.25%',
  canvas: '37%',
};
export type Pane = keyof typeof PANE_SIZES;

interface View extends Record<Pane, number | string> {
  layout: Layout;
  /** The timeline shows performatives, acknowledgements and frames. */
  hiacp: boolean;
  traceOpen: boolean;
  snap: boolean;
  /** Null shows it for a team that is too large to see at once. */
  minimap: boolean | null;
  notifications: boolean;
}

export const useView = create<View>()(
  persist(
    (): View => ({
      ...PANE_SIZES,
      layout: 'build',
      hiacp: false,
      traceOpen: true,
      snap: true,
      minimap: null,
      notifications: true,
    }),
    {
      name: 'muster.view',
      version: 1,
    },
  ),
);
