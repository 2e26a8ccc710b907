import { type BrowserWindow, dialog, nativeTheme } from 'electron';
import { problem } from '../../domain/problem';
import type { Settings, Transport } from '../../protocol/api';
import { MAX } from '../../protocol/limits';
import { isFromPage } from './address';
import { CHANNEL } from './channels';

/** How long a closing window may take to save. A page that hangs must not keep the app open. */
const FLUSH_MS = 5000;

/** Offers the API to this window's own page, and to no other frame. */
export function connectWindow(window: BrowserWindow, transport: Transport, pageUrl: string): void {
  const contents = window.webContents;

  contents.ipc.handle(CHANNEL.invoke, async (event, name: unknown, input: unknown) => {
    if (!isFromPage(event, pageUrl))
      return { ok: false, problem: problem('not_permitted', 'Only Muster’s own page may use the engine.') };
    if (Buffer.byteLength(JSON.stringify([name, input])) > MAX.frameBytes)
      return {
        ok: false,
        problem: problem('too_large', `A command may have at most ${MAX.frameBytes} bytes.`),
      };
    const result = await transport.invoke(String(name), input);
    // The window's frame and menus follow the page's theme.
    if (result.ok && (name === 'settings.get' || name === 'settings.set'))
      nativeTheme.themeSource = (result.value as Settings).theme;
    return result;
  });

  contents.ipc.handle(CHANNEL.chooseFolder, async (event): Promise<string | null> => {
    if (!isFromPage(event, pageUrl)) return null;
    return (await dialog.showOpenDialog(window, { properties: ['openDirectory'] })).filePaths[0] ?? null;
  });

  const untaken: (() => void)[] = [];
  contents.ipc.on(CHANNEL.noticeTaken, () => untaken.shift()?.());
  // The page has loaded afresh, and what was under way to it is lost.
  contents.on('dom-ready', () => untaken.splice(0).forEach((taken) => taken()));
  const unsubscribe = transport.subscribe((notice) => {
    if (!contents.isDestroyed() && !contents.isCrashed()) contents.send(CHANNEL.notice, notice);
    return new Promise<void>((taken) => untaken.push(taken));
  });
  window.once('closed', unsubscribe);

  let deadline: NodeJS.Timeout | undefined;
  window.on('close', (event) => {
    if (contents.isCrashed()) return;
    event.preventDefault();
    if (deadline) return;
    deadline = setTimeout(() => window.destroy(), FLUSH_MS);
    window.once('closed', () => clearTimeout(deadline));
    contents.ipc.once(CHANNEL.flushed, () => window.destroy());
    contents.send(CHANNEL.closing);
  });
}
