import { BrowserWindow, app, dialog, nativeImage, nativeTheme, shell } from 'electron';
import icon from '../../../resources/icons/256x256.png?inline';
import { isWebLink } from './address';
import { textMenu } from './menu';
import type { Placement } from './placement';

/** The page's own background, so that nothing flashes while it loads or is resized. */
const background = (): string => (nativeTheme.shouldUseDarkColors ? '#0f1012' : '#f6f6f7');

function openOutside(url: string): void {
  if (!isWebLink(url)) return;
  shell.openExternal(url).catch(() => dialog.showErrorBox('No browser could open this link', url));
}

async function offerReload(window: BrowserWindow, reason: string): Promise<void> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: `The window stopped working (${reason}).`,
    detail: 'Your runs are still going.',
    buttons: ['Reload', 'Quit'],
  });
  if (response === 0) window.reload();
  else app.quit();
}

/** A window whose page is sandboxed, and cannot leave `pageUrl` or open another window. */
export function createWindow(preload: string, pageUrl: string, placement?: Placement): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Muster',
    // In the bundle, since a package holds no `resources` folder.
    icon: nativeImage.createFromDataURL(icon),
    width: 1280,
    height: 800,
    minWidth: 1000,
    minHeight: 560,
    ...placement?.bounds,
    useContentSize: !placement,
    autoHideMenuBar: true,
    backgroundColor: background(),
    webPreferences: {
      preload,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      // Compiled code is kept from the first launch on, and not only from the third.
      v8CacheOptions: 'bypassHeatCheck',
    },
  });

  if (placement?.maximised) window.maximize();

  const repaint = (): void => window.setBackgroundColor(background());
  nativeTheme.on('updated', repaint);
  window.once('closed', () => nativeTheme.off('updated', repaint));

  const contents = window.webContents;
  contents.setWindowOpenHandler(({ url }) => {
    openOutside(url);
    return { action: 'deny' };
  });
  contents.on('will-frame-navigate', (event) => {
    const isReload = event.isMainFrame && event.url === new URL(pageUrl).href;
    if (isReload) return;
    event.preventDefault();
    if (event.isMainFrame) openOutside(event.url);
  });
  contents.on('context-menu', (_, params) => textMenu(params)?.popup({ window }));
  contents.on('render-process-gone', (_, { reason }) => {
    if (reason !== 'clean-exit') void offerReload(window, reason);
  });
  return window;
}
