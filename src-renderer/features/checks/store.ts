// Running a team's checks, and the results that this window has seen.
import { create } from 'zustand';
import { toProblem } from '@domain/problem';
import type { Problem } from '@protocol/problem';
import type { Check, Trial } from '@protocol/team/checks';
import type { Team } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { requireSaved, teamPath, useTeam } from '../../entities/team/store';
import { showDialog } from '../../entities/window/dialogs';

/** A column of the results table: the recording, a model by name, or the team's own models. */
export interface Column {
  offline?: boolean;
  model?: string;
}

export interface Result extends Column {
  id: string;
  trials: Trial[];
  problem?: Problem;
  /** The `fingerprintOf` the team that it ran on. */
  team: string;
  /** How often it is to run. */
  times: number;
}

interface Plan {
  ids: string[];
  columns: Column[];
  times: number;
  allow?: string[];
}

/** A new check of a run, or one that is saved. */
export type Editing = { check: Check } & ({ run_id: string } | { id: string; path: string });

interface ChecksStore {
  /** By team file. */
  results: Record<string, Result[]>;
  /** The ticket of the plan that is being run, by team file. */
  running: Record<string, string | undefined>;
  editing: Editing | null;
  /** The checks whose live run is being set up. */
  live: string[] | null;
}

export const useChecks = create<ChecksStore>(() => ({ results: {}, running: {}, editing: null, live: null }));

export const sameColumn = (a: Column, b: Column): boolean => a.offline === b.offline && a.model === b.model;

const LOOKS = new Set(['position', 'color', 'icon', 'sticky_notes']);

/** Changes with whatever could change a run. */
export const fingerprintOf = (team: Team): string =>
  JSON.stringify(team, (key, value: unknown) => (LOOKS.has(key) ? undefined : value));

function put(path: string, result: Result): void {
  useChecks.setState(({ results }) => {
    const list = results[path] ?? [];
    const at = list.findIndex((one) => one.id === result.id && sameColumn(one, result));
    return { results: { ...results, [path]: at < 0 ? [...list, result] : list.with(at, result) } };
  });
}

function setRunning(path: string, ticket: string | undefined): void {
  useChecks.setState(({ running }) => ({ running: { ...running, [path]: ticket } }));
}

/** For a check that has changed or is gone, whose results say nothing any more. */
export function forgetResults(id: string): void {
  const path = teamPath();
  useChecks.setState(({ results }) => ({
    results: { ...results, [path]: (results[path] ?? []).filter((one) => one.id !== id) },
  }));
}

export async function saveAsCheck(run_id: string): Promise<void> {
  useChecks.setState({ editing: { run_id, check: await api.call('check.draft', { run_id }) } });
}

export function askLive(ids: string[]): void {
  // The dialog asks the team's server for its models, which an untrusted team must not get to name.
  if (useTeam.getState().file?.trusted) useChecks.setState({ live: ids });
  else showDialog('trust');
}

export async function stopChecks(): Promise<void> {
  const ticket = useChecks.getState().running[teamPath()];
  setRunning(teamPath(), undefined);
  if (ticket) await api.call('cancel', { ticket });
}

/** One run at a time, and one model after another, so that a server loads each only once. */
export async function runChecks({ ids, columns, times, allow }: Plan): Promise<void> {
  const team_path = teamPath();
  await requireSaved();
  const { file, team } = useTeam.getState();
  if (!file?.trusted) return showDialog('trust');
  if (useChecks.getState().running[team_path]) return;

  const ticket = crypto.randomUUID();
  const isWanted = (): boolean => useChecks.getState().running[team_path] === ticket;
  const begun = { team: fingerprintOf(team), times, trials: [] };
  const cells = columns.flatMap((column) => ids.map((id): Result => ({ ...column, id, ...begun })));
  setRunning(team_path, ticket);
  for (const cell of cells) put(team_path, cell);
  for (const cell of cells) {
    const { id, offline, model } = cell;
    let { trials } = cell;
    try {
      while (trials.length < times && isWanted()) {
        trials = [...trials, await api.call('check.run', { team_path, id, offline, model, allow, ticket })];
        put(team_path, { ...cell, trials });
      }
    } catch (error) {
      if (isWanted()) put(team_path, { ...cell, trials, problem: toProblem(error) });
    }
  }
  if (isWanted()) setRunning(team_path, undefined);
}
