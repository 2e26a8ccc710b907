import { fail } from '@domain/problem';
import { MAX } from '@protocol/limits';
import { api, desktop } from '../../bridge/api';
import { activateTeam, restoreTeam, switchTo } from '../../entities/navigation/open-team';
import { changeSettings } from '../../entities/settings/store';
import { requireSaved, showTeam, syncTeam, useTeam } from '../../entities/team/store';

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
