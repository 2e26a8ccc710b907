import { fail } from '@domain/problem';
import type { TeamDocument } from '@protocol/api';
import { MAX } from '@protocol/limits';
import { api, desktop } from '../../bridge/api';
import { moveDraft } from '../../entities/chat/drafts';
import { useChat } from '../../entities/chat/store';
import { activateTeam, restoreTeam, switchTo } from '../../entities/navigation/open-team';
import { changeSettings, loadSettings } from '../../entities/settings/store';
import { changeTeam } from '../../entities/team/actions';
import { requireSaved, showTeam, syncTeam, teamPath, useTeam } from '../../entities/team/store';

export function openTeamFile(file: File): Promise<void> {
  return switchTo(async () => {
    if (desktop) return api.call('team.open', { path: desktop.pathOf(file) });
    if (file.size > MAX.teamFileBytes) {
      fail('too_large', `${file.name} is too large: a team file may have ${MAX.teamFileBytes} bytes.`);
    }
    return api.call('team.import', { file_name: file.name, text: await file.text() });
  });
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
  await requireSaved();
  const { file } = useTeam.getState();
  if (file?.revision !== revision) fail('conflict', 'The team has just changed. Review it again.');
  showTeam(await api.call('team.open', { path: file.path, trust: true }));
  await activateTeam();
}

export async function trustInnerTeam({ path, revision }: TeamDocument): Promise<void> {
  const now = await api.call('team.open', { path });
  if (now.revision !== revision) fail('conflict', 'The team has just changed. Review it again.');
  await api.call('team.open', { path, trust: true });
  await activateTeam();
}

/** With `fileToo`, the team's file is named after it. */
export async function renameTeam(name: string, fileToo: boolean): Promise<void> {
  changeTeam({ name });
  if (!fileToo) return;
  await requireSaved();
  const [path, { chatId }] = [teamPath(), useChat.getState()];
  await switchTo(async () => {
    const renamed = await api.call('team.rename_file', { path });
    moveDraft(path, renamed.path);
    await loadSettings();
    return renamed;
  }, chatId);
}
