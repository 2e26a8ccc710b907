import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { Session } from 'electron';
import { attempt } from '../../domain/attempt';
import { PAGE_HEADERS } from '../page';
import { SCHEME, fileFor } from './address';

/** The kinds of file that the build makes. */
const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** Serves the UI from `pageFolder`, and takes from Chromium all that the UI does not need. */
export function prepareSession(session: Session, pageFolder: string, pageUrl: string): void {
  session.protocol.handle(SCHEME, ({ url }) => {
    const path = fileFor(url, pageFolder);
    const body = path && attempt(() => readFileSync(path));
    if (!body) return new Response(null, { status: 404 });
    const type = MEDIA_TYPES[extname(path)] ?? 'application/octet-stream';
    return new Response(body, { headers: { ...PAGE_HEADERS, 'Content-Type': type } });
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
