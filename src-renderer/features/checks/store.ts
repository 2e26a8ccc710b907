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

type CheckDialog =
  | { type: 'edit'; editing: Editing }
  | { type: 'live'; ids: string[] }
  | ({ type: 'report' } & Reporting)
  | { type: 'cases' | 'improve' };

export const useChecks = create<{ shown?: CheckDialog }>(() => ({}));

export const show = (shown: CheckDialog): void => useChecks.setState({ shown });
export const closeShown = (): void => useChecks.setState({}, true);

export const sameColumn = (a: CheckColumn, b: CheckColumn): boolean =>
  a.offline === b.offline && a.model === b.model;

export async function saveAsCheck(run_id: string): Promise<void> {
  show({ type: 'edit', editing: { run_id, check: await api.call('check.draft', { run_id }) } });
}

export async function reportRun(run_id: string): Promise<void> {
  show({ type: 'report', run_id, check: await api.call('check.draft', { run_id, wrong: true }) });
}

/** For a team that is not trusted, it asks for that in place of the work. */
function ifTrusted(work: () => unknown): unknown {
  return useTeam.getState().file?.trusted ? work() : showDialog('trust');
}

export const showAddCases = (): void => show({ type: 'cases' });
export const showImprove = (): void => void ifTrusted(() => show({ type: 'improve' }));
/** The dialog asks the team's server for its models, which an untrusted team must not get to name. */
export const askLive = (ids: string[]): void => void ifTrusted(() => show({ type: 'live', ids }));

export async function runChecks(plan: Omit<Input<'check.start'>, 'team_path'>): Promise<void> {
  await requireSaved();
  await ifTrusted(() => api.call('check.start', { team_path: teamPath(), resumes: true, ...plan }));
}
