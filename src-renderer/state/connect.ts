import { api, desktop, onReconnect } from '../bridge/api';
import { dropRuns, keepDraft, reloadChat, takeRun } from './chat';
import { connectHistory } from './history';
import { connectNotifications } from './notifications';
import { followReplay } from './replay';
import { followPicks, takeDeltas } from './runs';
import { connectLibrary } from './skills';
import { loadSettings } from './settings';
import { connectCommands } from './shortcuts';
import { secureEdits, syncTeam, useTeam } from './team';
import { activateTeam, openTeam, restoreTeam } from './teams';

/** Takes up whatever changed outside the window. */
export async function refresh(): Promise<void> {
  const { unopened } = useTeam.getState();
  if (!unopened) return syncTeam();
  return unopened.path ? openTeam(unopened.path) : restoreTeam();
}

/** Ties the stores to the engine and the window, for as long as the page lives. */
export function connectStores(): void {
  api.subscribe((notice) => {
    if (notice.type === 'run') takeRun(notice.run);
    if (notice.type === 'run_deleted') dropRuns([notice.run_id]);
    if (notice.type === 'settings') void loadSettings();
    if (notice.type === 'deltas') takeDeltas(notice.deltas);
  });
  onReconnect(() => void Promise.all([refresh(), reloadChat(), activateTeam()]));
  window.addEventListener('focus', () => void refresh());
  window.addEventListener('beforeunload', (event) => {
    keepDraft();
    if (!useTeam.getState().dirty) return;
    void secureEdits();
    // A browser cannot be made to wait for the save, only to ask the user.
    if (!desktop) event.preventDefault();
  });
  desktop?.onClosing(async () => {
    await secureEdits();
    keepDraft();
  });
  connectCommands();
  connectHistory();
  connectNotifications();
  connectLibrary();
  followPicks();
  followReplay();
  void restoreTeam();
}
