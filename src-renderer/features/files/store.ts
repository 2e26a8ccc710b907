// What is open in the Files pane. It outlasts a look at another tab, and begins afresh for another folder.
import { create } from 'zustand';

interface Browsing {
  /** The folders that are unfolded. */
  open: ReadonlySet<string>;
  /** The row that has the cursor, and the file that is shown. */
  cursor?: string;
  shown?: string;
  onlyChanged: boolean;
}

const FRESH: Browsing = { open: new Set(), onlyChanged: false };
const useByRoot = create<Record<string, Browsing | undefined>>(() => ({}));

export const useBrowsing = (root: string): Browsing => useByRoot((all) => all[root]) ?? FRESH;

export function browse(root: string, change: Partial<Browsing>): void {
  useByRoot.setState((all) => ({ [root]: { ...(all[root] ?? FRESH), ...change } }));
}
