import { type BrowserWindow, Menu, Notification } from 'electron';
import { Alert, MenuEntry } from '../../protocol/shell';
import { isFromPage } from './address';
import { CHANNEL } from './channels';
import { applicationMenu } from './menu';

export function raise(window: BrowserWindow): void {
  if (window.isDestroyed()) return;
  if (window.isMinimized()) window.restore();
  window.focus();
}

/** Linux's notification servers read tags in a body. */
const withoutTags = (text: string): string => text.replaceAll('<', '‹').replaceAll('>', '›');

/** A notification that nothing refers to is collected, and its click is lost. */
const shown = new Set<Notification>();

/** Says whether it was clicked. */
export async function showNotification({ title, body }: Alert): Promise<boolean> {
  if (!Notification.isSupported()) return false;
  const notification = new Notification({ title, body: withoutTags(body) });
  shown.add(notification);
  const clicked = await new Promise<boolean>((resolve) => {
    notification.once('click', () => resolve(true));
    notification.once('close', () => resolve(false));
    notification.once('failed', () => resolve(false));
    notification.show();
  });
  shown.delete(notification);
  return clicked;
}

/** Lets this window's own page fill the native menus and show notifications. */
export function connectShell(window: BrowserWindow, home: string, pageUrl: string): void {
  const contents = window.webContents;

  async function choose(id: string): Promise<void> {
    // A page may open a file dialog only after a gesture, and a click in a native menu does not count as one.
    await contents.executeJavaScript('', true);
    contents.send(CHANNEL.menuChosen, id);
  }

  contents.ipc.on(CHANNEL.menus, (event, given: unknown) => {
    const entries = MenuEntry.array().safeParse(given).data;
    if (entries && isFromPage(event, pageUrl))
      Menu.setApplicationMenu(applicationMenu(home, entries, (id) => void choose(id).catch(console.error)));
  });

  window.on('focus', () => window.flashFrame(false));
  contents.ipc.handle(CHANNEL.notify, async (event, given: unknown): Promise<boolean> => {
    if (!isFromPage(event, pageUrl)) return false;
    const alert = Alert.parse(given);
    window.flashFrame(true);
    const clicked = await showNotification(alert);
    if (clicked) raise(window);
    return clicked;
  });
}
