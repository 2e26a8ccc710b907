// Starting a team's checks, and what is being set up for that.
import { create } from 'zustand';
import type { Input } from '@protocol/api';
import type { Check, CheckColumn } from '@protocol/team/checks';
import { api } from '../../bridge/api';
import { requireSaved, teamPath, useTeam } from '../../entities/team/store';
import { showDialog } from '../../entities/window/dialogs';

/** A new check of a run, or one that is saved. */
export type Editing = { check: Check } & ({ run_id: string } | { id: string; path: string });

/** A run that went wrong, and its request. */
export interface Reporting {
  run_id: string;
  check: Check;
}

interface ChecksStore {
  editing: Editing | null;
  /** The checks whose live run is being set up. */
  live: string[] | null;
  reporting: Reporting | null;
  shown: 'cases' | 'improve' | null;
}

export const useChecks = create<ChecksStore>(() => ({
  editing: null,
  live: null,
  reporting: null,
  shown: null,
}));

export const sameColumn = (a: CheckColumn, b: CheckColumn): boolean =>
  a.offline === b.offline && a.model === b.model;

export async function saveAsCheck(run_id: string): Promise<void> {
  useChecks.setState({ editing: { run_id, check: await api.call('check.draft', { run_id }) } });
}

export async function reportRun(run_id: string): Promise<void> {
  useChecks.setState({
    reporting: { run_id, check: await api.call('check.draft', { run_id, wrong: true }) },
  });
}

export const showAddCases = (): void => useChecks.setState({ shown: 'cases' });
export const closeShown = (): void => useChecks.setState({ shown: null });

export function showImprove(): void {
  if (useTeam.getState().file?.trusted) useChecks.setState({ shown: 'improve' });
  else showDialog('trust');
}

export function askLive(ids: string[]): void {
  // The dialog asks the team's server for its models, which an untrusted team must not get to name.
  if (useTeam.getState().file?.trusted) useChecks.setState({ live: ids });
  else showDialog('trust');
}

export async function runChecks(plan: Omit<Input<'check.start'>, 'team_path'>): Promise<void> {
  await requireSaved();
  if (useTeam.getState().file?.trusted)
    await api.call('check.start', { team_path: teamPath(), resumes: true, ...plan });
  else showDialog('trust');
}
