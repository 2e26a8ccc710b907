import { api, desktop, onReconnect } from '../bridge/api';
import { dropRuns, reloadChat, takeRun } from '../entities/chat/store';
import { activateTeam, goTo, openTeam, refreshTeam, restoreTeam } from '../entities/navigation/open-team';
import { followReplay } from '../entities/run/replay';
import { followPicks, refreshRun, takeDeltas } from '../entities/run/store';
import { loadSettings } from '../entities/settings/store';
import { connectLibrary } from '../entities/team/skills';
import { saveEditsOrCopy, useTeam } from '../entities/team/store';
import { connectCommands } from '../features/commands/shortcuts';
import { connectHistory } from '../features/history/history';
import { connectNotifications } from '../features/settings/notifications';
import { followFile } from '../features/source/store';
import { connectTriggerFaults } from '../features/triggers/faults';
import { orToast } from '../ui/overlays/toasts';

/** Shows the chat of a notification that was clicked, or of an entry in the tray. */
async function followPlace(): Promise<void> {
  const place = await desktop?.takePlace();
  if (place) await orToast(goTo(place.team_path, place.chat_id));
}

/** Ties the stores to the engine and the window, for as long as the page lives. */
export function connectStores(): void {
  api.subscribe((notice) => {
    if (notice.type === 'run') refreshRun(notice.run.run_id);
    if (notice.type === 'run') takeRun(notice.run, openTeam);
    if (notice.type === 'run_deleted') dropRuns([notice.run_id]);
    if (notice.type === 'settings') void loadSettings();
    if (notice.type === 'deltas') takeDeltas(notice.deltas);
  });
  onReconnect(() => void Promise.all([refreshTeam(), reloadChat(), activateTeam()]));
  window.addEventListener('focus', () => void refreshTeam());
  window.addEventListener('beforeunload', (event) => {
    if (!useTeam.getState().dirty) return;
    void saveEditsOrCopy();
    // A browser cannot be made to wait for the save, only to ask the user.
    if (!desktop) event.preventDefault();
  });
  desktop?.onClosing(async () => void (await saveEditsOrCopy()));
  connectCommands();
  connectHistory();
  connectNotifications();
  connectTriggerFaults();
  connectLibrary();
  followFile();
  followPicks();
  followReplay();
  const restored = restoreTeam().then(followPlace);
  desktop?.onPlace(() => void restored.then(followPlace));
}
