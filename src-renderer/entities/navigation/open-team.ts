// Opening, making and removing teams. Each function rejects with a problem to show.
import { toProblem } from '@domain/problem';
import type { TeamDocument } from '@protocol/api';
import { api } from '../../bridge/api';
import { orToast, dismissTeamToasts, toast } from '../../ui/overlays/toasts';
import { focusMessage, openChat, restoreChat, useChat } from '../chat/store';
import { changeSettings, loadSettings } from '../settings/store';
import { freeName } from '../team/edits';
import { saveEditsOrCopy, showTeam, syncTeam, teamPath, useTeam } from '../team/store';
import { leaveHome, select, useSelection } from '../window/selection';

export const NEW_TEAM_NAME = 'Untitled team';

export async function activateTeam(): Promise<void> {
  const { file } = useTeam.getState();
  if (file?.trusted) await orToast(api.call('team.activate', { path: file.path }));
}

export async function switchTo(load: () => Promise<TeamDocument>, chatId?: string | null): Promise<void> {
  const copy = await saveEditsOrCopy();
  if (copy) toast({ text: `Your unsaved edits are kept as "${copy.team.name}".` });
  const file = await load();
  const isLaunch = useTeam.getState().file === null;
  select(null);
  if (!isLaunch) leaveHome();
  dismissTeamToasts();
  showTeam(file);
  void changeSettings({ last_team: file.path });
  // Starting the agents takes every core, so at a launch the window goes first.
  if (isLaunch) void firstTyping().then(activateTeam);
  await Promise.all([restoreChat(chatId), isLaunch || activateTeam()]);
}

/** A file that cannot be opened is shown as such, in place of the canvas. */
export async function openTeam(path: string, chatId?: string | null): Promise<void> {
  try {
    await switchTo(() => api.call('team.open', { path }), chatId);
  } catch (error) {
    if (useTeam.getState().dirty) throw error;
    leaveHome();
    useTeam.setState({ file: null, problem: null, unopened: { path, problem: toProblem(error) } });
  }
}

/** Shows a chat of any team. Without one, the team's open chat stays, or its newest opens. */
export async function goTo(path: string, chatId?: string): Promise<void> {
  if (path !== teamPath()) await openTeam(path, chatId);
  else if (chatId !== undefined && chatId !== useChat.getState().chatId) await openChat(chatId);
  leaveHome();
}

export function createTeam(): Promise<void> {
  return switchTo(async () => {
    const taken = new Set((await api.call('team.list', {})).map((team) => team.name));
    return api.call('team.create', { name: freeName(NEW_TEAM_NAME, (name) => taken.has(name), ' ') });
  });
}

const LAUNCHED = 'muster.launched';

/** Opens what was open last, or any team, or a new one. */
export async function restoreTeam(): Promise<void> {
  try {
    const { last_team, last_chat } = await loadSettings();
    // A first launch has nothing to choose from, and a reload stays with its team.
    if (last_team && !sessionStorage.getItem(LAUNCHED)) useSelection.setState({ atHome: true });
    sessionStorage.setItem(LAUNCHED, 'yes');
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

/** Takes up whatever changed outside the window. */
export async function refreshTeam(): Promise<void> {
  const { unopened } = useTeam.getState();
  if (!unopened) return syncTeam();
  return unopened.path ? openTeam(unopened.path) : restoreTeam();
}

/** Opens the team that answers from a folder with no model, by default from Muster's docs. Rejects with a problem. */
export async function openAskTeam(folder?: string): Promise<void> {
  const { path } = await api.call('starter.open', { folder });
  await openTeam(path);
  focusMessage();
}

const LONGEST_WAIT_MS = 2000;

/** Resolves when the user begins to type, or has had time to look around. */
function firstTyping(): Promise<unknown> {
  return new Promise((resolve) => {
    window.addEventListener('input', resolve, { once: true });
    setTimeout(resolve, LONGEST_WAIT_MS);
  });
}
