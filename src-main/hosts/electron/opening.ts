import { type BrowserWindow, app } from 'electron';
import { isFromPage } from './address';
import { bundlesIn } from './bundles';
import { CHANNEL } from './channels';
import { raise } from './shell';

/**
 * Collects the bundles that the system opens, and keeps them until the page takes them. Call it before the app is
 * ready: that is when macOS names the file that started it.
 */
export function collectBundles(): (window: BrowserWindow, pageUrl: string) => void {
  const waiting = bundlesIn(process.argv.slice(1), process.cwd());
  let shown: BrowserWindow | undefined;

  function add(paths: string[]): void {
    waiting.push(...paths);
    if (!shown || shown.isDestroyed()) return;
    raise(shown);
    if (paths.length > 0) shown.webContents.send(CHANNEL.bundleWaiting);
  }
  app.on('second-instance', (_, argv, folder) => add(bundlesIn(argv.slice(1), folder)));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    add([path]);
  });

  return (window, pageUrl) => {
    shown = window;
    window.webContents.ipc.handle(
      CHANNEL.takeBundle,
      (event): string | null => (isFromPage(event, pageUrl) && waiting.shift()) || null,
    );
  };
}
