import type { Session } from 'electron';
import { PAGE_HEADERS } from '../page';
import { SCHEME, fileFor } from './address';

/** Chromium's code for it. */
const FILE_NOT_FOUND = -6;

/** Serves the UI from `pageFolder`, and takes from Chromium all that the UI does not need. */
export function prepareSession(session: Session, pageFolder: string, pageUrl: string): void {
  // With `protocol.handle`, each file would pass through this thread, which is busy with the engine at a launch.
  session.protocol.registerFileProtocol(SCHEME, ({ url }, answer) => {
    const path = fileFor(url, pageFolder);
    answer(path ? { path, headers: PAGE_HEADERS } : { error: FILE_NOT_FOUND });
  });

  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.setPermissionCheckHandler((_, permission) => isAllowed(permission));
  session.setPermissionRequestHandler((_, permission, answer) => answer(isAllowed(permission)));

  // The spell checker would download its dictionaries.
  session.setSpellCheckerEnabled(false);
  session.setSpellCheckerLanguages([]);

  // Only the development server is ever reached over the network.
  const network = { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] };
  session.webRequest.onBeforeRequest(network, ({ url }, answer) =>
    answer({ cancel: pageUrl.startsWith(SCHEME) || new URL(url).host !== new URL(pageUrl).host }),
  );

  // Electron asks where to save a download. The UI's exports are the only ones.
  session.on('will-download', (event, item) => {
    if (!item.getURL().startsWith('blob:')) event.preventDefault();
  });
}
