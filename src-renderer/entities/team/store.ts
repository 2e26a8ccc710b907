// The open team, and the saving of it. Edits apply here first, and reach the file a moment later.
import { create } from 'zustand';
import { refuseIf, toProblem } from '@domain/problem';
import { mergeTeams } from '@domain/team/merge';
import type { TeamDocument } from '@protocol/api';
import type { Problem } from '@protocol/problem';
import type { Team } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { coalesce } from '../../bridge/coalesce';

const AUTOSAVE_MS = 400;

interface TeamStore {
  /** The file as it was last read or written. */
  file: TeamDocument | null;
  /** What the window shows. */
  team: Team;
  /** Whether `team` has edits that the file lacks. */
  dirty: boolean;
  /** Why the file could not be written or read again. */
  problem: Problem | null;
  /** Set in place of `file` when there is no team to show. */
  unopened: { path?: string; problem: Problem } | null;
}

export const useTeam = create<TeamStore>(() => ({
  file: null,
  team: { version: 1, name: 'Muster', lead: '', agents: [], edges: [] },
  dirty: false,
  problem: null,
  unopened: null,
}));

export const teamPath = (): string => useTeam.getState().file?.path ?? '';
export const useTeamPath = (): string => useTeam(({ file }) => file?.path ?? '');

let timer: ReturnType<typeof setTimeout> | undefined;

export function showTeam(file: TeamDocument): void {
  useTeam.setState({ file, team: file.team, dirty: false, problem: null, unopened: null });
}

export function editTeam(edit: (team: Team) => Team): void {
  if (!useTeam.getState().file) return;
  useTeam.setState(({ team }) => ({ team: edit(team), dirty: true }));
  clearTimeout(timer);
  timer = setTimeout(syncTeam, AUTOSAVE_MS);
}

/** Puts the window's edits on top of the file as it is now, unless both changed the same thing. Says whether it did. */
async function mergeWithFile(base: TeamDocument): Promise<boolean> {
  const latest = await api.call('team.open', { path: base.path }).catch(() => undefined);
  const { file, team } = useTeam.getState();
  const merged = latest && file === base && mergeTeams(base.team, team, latest.team);
  if (!merged) return false;
  // In two steps, so that undo takes back the window's edits first.
  showTeam(latest);
  editTeam(() => merged);
  return true;
}

async function sync(): Promise<void> {
  clearTimeout(timer);
  const { file, team, dirty } = useTeam.getState();
  if (!file) return;
  const { path, revision } = file;
  try {
    const latest = await (dirty
      ? api.call('team.save', { path, team, revision })
      : api.call('team.open', { path }));
    const now = useTeam.getState();
    if (now.file !== file) return;
    if (dirty || latest.revision === revision) {
      useTeam.setState({ file: latest, dirty: now.team !== team, problem: null });
    } else if (!now.dirty) showTeam(latest);
    // Otherwise both sides changed. The old revision stays, so that the next save meets the conflict.
  } catch (error) {
    const problem = toProblem(error);
    if (problem.code === 'conflict' && (await mergeWithFile(file))) return sync();
    if (useTeam.getState().file === file) useTeam.setState({ problem });
  }
}

/** Writes the window's edits, or takes up the file's if there are none. A failure is left in `problem`. */
export const syncTeam = coalesce(sync);

/** Stores the window's version as a new team, no more trusted than the one that it came from. */
export async function saveCopy(): Promise<TeamDocument> {
  const { file, team } = useTeam.getState();
  const name = `${team.name.slice(0, 180)} (my edits)`;
  const saved = await api.call('team.copy', { path: teamPath(), team: { ...team, name } });
  useTeam.setState({ team: file?.team ?? team, dirty: false });
  return saved;
}

/** Before the window lets go of the team: edits that its file will not take go into a copy, which is returned. */
export async function saveEditsOrCopy(): Promise<TeamDocument | undefined> {
  while (useTeam.getState().dirty) {
    await syncTeam();
    const { dirty, problem } = useTeam.getState();
    if (dirty && problem) return saveCopy();
  }
  return undefined;
}

/** For work that reads the team's file. It rejects if the file will not take the window's edits. */
export async function requireSaved(): Promise<void> {
  await syncTeam();
  refuseIf(useTeam.getState().problem ?? undefined);
}
