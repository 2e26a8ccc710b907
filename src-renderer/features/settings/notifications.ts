// Tells a user who is in another window that a run has ended, or needs them.
import { isBatchChat } from '@domain/batches';
import { isCheckChat } from '@domain/checks';
import { subjectOfMessage } from '@domain/files/attached';
import type { Wait } from '@protocol/commands/runs';
import type { RunSummary } from '@protocol/events/events';
import type { Alert } from '@protocol/shell';
import { api, desktop } from '../../bridge/api';
import { coalesce } from '../../bridge/coalesce';
import { goTo } from '../../entities/navigation/open-team';
import { changeSettings } from '../../entities/settings/store';
import { useView } from '../../entities/window/view';
import { orToast } from '../../ui/overlays/toasts';
import { oneLine } from '../../ui/text/format';

/** A busy run changes many times a second, and its waits need not be asked for as often. */
const SETTLE_MS = 500;

const NEEDS: Record<Wait, string> = {
  approval: 'needs your approval',
  question: 'has a question for you',
  held: 'holds a message for you',
  paused: 'is paused',
  limit: 'has reached a limit',
};

type Place = Pick<RunSummary, 'team_path' | 'chat_id'>;

const isWanted = (): boolean => useView.getState().notifications && !document.hasFocus();

async function inBrowser({ title, body }: Alert): Promise<boolean> {
  if (globalThis.Notification?.permission !== 'granted') return false;
  const notification = new Notification(title, { body });
  await new Promise((resolve) => notification.addEventListener('click', resolve));
  window.focus();
  return true;
}

async function notify({ team_path, chat_id }: Place, title: string, body: string): Promise<void> {
  const alert = { title: oneLine(title), body: oneLine(body) };
  if (!isWanted() || !(await (desktop ? desktop.notify(alert) : inBrowser(alert)))) return;
  await goTo(team_path, chat_id);
}

/** A browser must be asked first. */
export async function setNotifications(on: boolean): Promise<void> {
  if (on && !desktop && (await globalThis.Notification?.requestPermission()) !== 'granted')
    throw new Error(
      'The browser does not let this page show notifications. Allow them in its site settings.',
    );
  useView.setState({ notifications: on });
  if (desktop) await changeSettings({ notifications: on });
}

export function useNotifications(): boolean {
  const { notifications } = useView();
  return notifications && (desktop !== undefined || globalThis.Notification?.permission === 'granted');
}

export function connectNotifications(): void {
  /** The runs seen under way, each with what it was last known to wait for. */
  const open = new Map<string, Wait | undefined>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  const readWaits = coalesce(async () => {
    timer = undefined;
    const waiting = await api.call('run.waiting', {}).catch(() => []);
    for (const [id, known] of open) {
      const run = waiting.find(({ run_id }) => run_id === id);
      open.set(id, run?.wait);
      if (run && run.wait !== known)
        void orToast(notify(run, `${run.team_name} ${NEEDS[run.wait]}`, subjectOfMessage(run.prompt)));
    }
  });

  api.subscribe((notice) => {
    if (notice.type === 'run_deleted') open.delete(notice.run_id);
    if (notice.type !== 'run' || isCheckChat(notice.run.chat_id)) return;
    const { run } = notice;
    // The app itself tells of those, also with no window.
    if (desktop && run.started_by) return;
    if (run.ended_at === null) {
      open.set(run.run_id, open.get(run.run_id));
      if (useView.getState().notifications) timer ??= setTimeout(readWaits, SETTLE_MS);
    } else if (open.delete(run.run_id) && run.status !== 'cancelled' && !isBatchChat(run.chat_id)) {
      const title = `${run.team_name} ${run.status === 'completed' ? 'has answered' : 'has failed'}`;
      void orToast(notify(run, title, run.answer ?? run.error?.message ?? subjectOfMessage(run.prompt)));
    }
  });
}
