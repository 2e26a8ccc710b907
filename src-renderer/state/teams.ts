// Opening, making and removing teams. Each function rejects with a problem to show.
import { ProblemError, fail, toProblem } from '@domain/problem';
import type { TeamDocument } from '@protocol/api';
import { MAX } from '@protocol/limits';
import { api, desktop } from '../bridge/api';
import { restoreChat } from './chat';
import { idle } from './idle';
import { select } from './selection';
import { changeSettings, loadSettings } from './settings';
import { saveCopy, secureEdits, showTeam, syncTeam, teamPath, useTeam } from './team';
import { attempt, dismissTeamToasts, toast } from './toasts';

export const NEW_TEAM_NAME = 'Untitled team';

export async function activateTeam(): Promise<void> {
  const { file } = useTeam.getState();
  if (file?.trusted) await attempt(api.call('team.activate', { path: file.path }));
}

async function switchTo(load: () => Promise<TeamDocument>, chatId?: string | null): Promise<void> {
  const copy = await secureEdits();
  if (copy) toast({ text: `Your unsaved edits are kept as "${copy.team.name}".` });
  const file = await load();
  const isLaunch = useTeam.getState().file === null;
  select(null);
  dismissTeamToasts();
  showTeam(file);
  void changeSettings({ last_team: file.path });
  // Starting the agents takes every core, so at a launch the canvas goes first.
  await Promise.all([restoreChat(chatId), isLaunch ? idle().then(activateTeam) : activateTeam()]);
}

/** A file that cannot be opened is shown as such, in place of the canvas. */
export async function openTeam(path: string, chatId?: string | null): Promise<void> {
  try {
    await switchTo(() => api.call('team.open', { path }), chatId);
  } catch (error) {
    if (useTeam.getState().dirty) throw error;
    useTeam.setState({ file: null, problem: null, unopened: { path, problem: toProblem(error) } });
  }
}

export function createTeam(): Promise<void> {
  return switchTo(async () => {
    const taken = new Set((await api.call('team.list', {})).map((team) => team.name));
    let name = NEW_TEAM_NAME;
    for (let count = 2; taken.has(name); count++) name = `${NEW_TEAM_NAME} ${count}`;
    return api.call('team.create', { name });
  });
}

export function openTeamFile(file: File): Promise<void> {
  return switchTo(async () => {
    if (desktop) return api.call('team.open', { path: desktop.pathOf(file) });
    if (file.size > MAX.teamFileBytes) {
      fail('too_large', `${file.name} is too large: a team file may have ${MAX.teamFileBytes} bytes.`);
    }
    return api.call('team.import', { file_name: file.name, text: await file.text() });
  });
}

/** Opens what was open last, or any team, or a new one. */
export async function restoreTeam(): Promise<void> {
  try {
    const { last_team, last_chat } = await loadSettings();
    // Listing the teams reads every one of them.
    const last = last_team && (await api.call('team.open', { path: last_team }).catch(() => undefined));
    if (last) return await switchTo(async () => last, last_chat);
    const teams = await api.call('team.list', {});
    const team = teams.find(({ path }) => path === last_team) ?? teams.find(({ problem }) => !problem);
    await (team ? openTeam(team.path, last_chat) : createTeam());
  } catch (error) {
    useTeam.setState({ unopened: { problem: toProblem(error) } });
  }
}

export async function removeTeam(path: string): Promise<void> {
  await syncTeam();
  await api.call('team.remove', { path });
  // A team from outside the data folder keeps its file, and would be opened again.
  await changeSettings({ last_team: null });
  useTeam.setState({ file: null, dirty: false, problem: null, unopened: null });
  await restoreTeam();
}

/** `revision` is the version that the user was shown. Trust is not given to one that they have not seen. */
export async function trustTeam(revision: string): Promise<void> {
  await syncTeam();
  const { file, problem } = useTeam.getState();
  if (problem) throw new ProblemError(problem);
  if (file?.revision !== revision) fail('conflict', 'The team has just changed. Review it again.');
  showTeam(await api.call('team.open', { path: file.path, trust: true }));
  await activateTeam();
}

export async function continueInCopy(): Promise<void> {
  const copy = await saveCopy();
  await switchTo(async () => copy);
}

export async function discardEdits(): Promise<void> {
  showTeam(await api.call('team.open', { path: teamPath() }));
}

/** Takes up whatever changed outside the window. */
export async function refresh(): Promise<void> {
  const { unopened } = useTeam.getState();
  if (!unopened) return syncTeam();
  return unopened.path ? openTeam(unopened.path) : restoreTeam();
}

/** Saves the window's version over the file's, which stays among the earlier versions. */
export async function keepEdits(): Promise<void> {
  const file = await api.call('team.open', { path: teamPath() });
  if (file.path === teamPath()) useTeam.setState({ file, problem: null });
  await syncTeam();
}
