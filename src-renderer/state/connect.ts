import { api, desktop, onReconnect } from '../bridge/api';
import { dropRuns, keepDraft, reloadChat, takeRun } from './chat';
import { connectHistory } from './history';
import { connectNotifications } from './notifications';
import { followReplay } from './replay';
import { followPicks, takeDeltas } from './runs';
import { connectLibrary } from './skills';
import { loadSettings } from './settings';
import { connectCommands } from './shortcuts';
import { followFile } from './source';
import { secureEdits, useTeam } from './team';
import { activateTeam, refresh, openTeam, restoreTeam } from './teams';

/** Ties the stores to the engine and the window, for as long as the page lives. */
export function connectStores(): void {
  api.subscribe((notice) => {
    if (notice.type === 'run') takeRun(notice.run, openTeam);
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
  followFile();
  followPicks();
  followReplay();
  void restoreTeam();
}
