import { create } from 'zustand';
import type { Draft } from './draft';

type DebugSheet = { type: 'fork'; runId: string; seq: number } | { type: 'compare'; a: string; b: string };

interface Debugger {
  sheet: DebugSheet | null;
  /** What was typed about held messages, by `draftKey`. */
  drafts: Record<string, Draft>;
  /** The held message on show. Without it, the oldest. */
  chosen?: string;
  /** A step or a continue is on its way. */
  busy: boolean;
}

export const useDebugger = create<Debugger>(() => ({ sheet: null, drafts: {}, busy: false }));

/** A fork shares its message ids with its origin. */
export const draftKey = (runId: string, messageId: string): string => `${runId} ${messageId}`;

export function showSheet(sheet: DebugSheet | null): void {
  useDebugger.setState({ sheet });
}
