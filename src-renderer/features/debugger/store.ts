import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { toProblem } from '@domain/problem';
import { api } from '../../bridge/api';
import type { Draft } from './draft';

type DebugSheet = { type: 'fork'; runId: string; seq: number } | { type: 'compare'; a: string; b: string };

interface Debugger {
  sheet: DebugSheet | null;
  /** What was typed about held messages, by `draftKey`. */
  drafts: Record<string, Draft>;
  /** The held message on screen. Without it, the oldest. */
  chosen?: string;
  /** The messages, by `draftKey`, for which a step or a continue is on its way. */
  releasing: string[];
}

/** Drafts outlast a reload and a restart, as the held messages do: Continue would otherwise send the originals. */
export const useDebugger = create<Debugger>()(
  persist((): Debugger => ({ sheet: null, drafts: {}, releasing: [] }), {
    name: 'muster.held-drafts',
    version: 1,
    partialize: ({ drafts, chosen }) => ({ drafts, chosen }),
  }),
);

export function dropDrafts(isDone: (key: string) => boolean): void {
  useDebugger.setState(({ drafts }) => ({
    drafts: Object.fromEntries(Object.entries(drafts).filter(([key]) => !isDone(key))),
  }));
}

/** Those of runs that were stopped, continued elsewhere or deleted. */
export async function dropDraftsOfEndedRuns(): Promise<void> {
  for (const run_id of new Set(
    Object.keys(useDebugger.getState().drafts).map((key) => key.replace(/ .*/s, '')),
  )) {
    const isOver = await api.call('run.get', { run_id }).then(
      ({ ended_at }) => ended_at !== null,
      (error: unknown) => toProblem(error).code === 'not_found',
    );
    if (isOver) dropDrafts((key) => key.startsWith(draftKey(run_id, '')));
  }
}

/** A fork shares its message ids with its origin. */
export const draftKey = (runId: string, messageId: string): string => `${runId} ${messageId}`;

export function showSheet(sheet: DebugSheet | null): void {
  useDebugger.setState({ sheet });
}
