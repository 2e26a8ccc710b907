import { pathToFileURL } from 'node:url';
import { type Session, net } from 'electron';
import { PAGE_HEADERS } from '../page';
import { SCHEME, fileFor } from './address';

async function servePage(url: string, folder: string): Promise<Response> {
  const file = fileFor(url, folder);
  const found = file && (await net.fetch(pathToFileURL(file).href).catch(() => undefined));
  if (!found) return new Response('Not found.', { status: 404, headers: PAGE_HEADERS });
  return new Response(found.body, { headers: { ...Object.fromEntries(found.headers), ...PAGE_HEADERS } });
}

/** Serves the UI from `pageFolder`, and takes from Chromium all that the UI does not need. */
export function prepareSession(session: Session, pageFolder: string, pageUrl: string): void {
  session.protocol.handle(SCHEME, ({ url }) => servePage(url, pageFolder));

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
