import { join, sep } from 'node:path';
import type { IpcMainEvent, IpcMainInvokeEvent } from 'electron';

export const SCHEME = 'muster';
export const APP_URL = `${SCHEME}://app/`;

/** `URL.origin` is "null" for a custom scheme, so the parts are compared. */
export function isSameSite(url: string, home: string): boolean {
  const [parsed, { protocol, host }] = [URL.parse(url), new URL(home)];
  return parsed?.protocol === protocol && parsed.host === host;
}

/** Only web links go to the system: any other scheme could start a program. */
export function isWebLink(url: string): boolean {
  return ['http:', 'https:'].includes(URL.parse(url)?.protocol ?? '');
}

/** The file in `folder` that an address of the app stands for. The build's file names need no escapes. */
export function fileFor(url: string, folder: string): string | undefined {
  if (!isSameSite(url, APP_URL)) return undefined;
  const { pathname } = new URL(url);
  const file = join(folder, pathname === '/' ? 'index.html' : pathname);
  return file.startsWith(folder + sep) ? file : undefined;
}

/** Whether an IPC message comes from the window's own page, and from no frame within it. */
export function isFromPage(
  { sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent,
  pageUrl: string,
): boolean {
  return senderFrame === sender.mainFrame && isSameSite(senderFrame.url, pageUrl);
}
