import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  type BrowserWindow,
  Menu,
  app,
  dialog,
  nativeTheme,
  protocol,
  safeStorage,
  screen,
  session,
} from 'electron';
import { describeProblem, toProblem } from '../../domain/problem';
import { lazyEngine } from '../../engine/lazy-engine';
import { SECRETS_FILE } from '../../protocol/team/skill';
import { surviveFileSizeLimit } from '../file-limit';
import { dataFolder } from '../home';
import { switchedHttp } from '../http/switched';
import { pageFolder } from '../page';
import { APP_URL, SCHEME } from './address';
import { Background } from './background';
import { connectWindow } from './ipc';
import { keyring } from './keyring';
import { adoptLoginPath, lacksLoginPath } from './login-path';
import { applicationMenu } from './menu';
import { AppWindow } from './opening';
import { keepPlacement, readPlacement } from './placement';
import { prepareSession } from './session';
import { connectShell } from './shell';
import { createWindow } from './window';

async function start(buildFolder: string): Promise<void> {
  // Electron takes these settings only before it is ready, so they come before the first wait.
  const home = dataFolder();
  const profile = join(home, 'chromium');
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  app.setPath('userData', profile);
  if (!app.requestSingleInstanceLock()) {
    console.log('Muster is open already.');
    return app.quit();
  }
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
  const appWindow = new AppWindow();

  const secretStore = keyring(join(home, SECRETS_FILE), safeStorage);
  const engine = lazyEngine({ home, buildFolder, secretStore }, switchedHttp);
  // Electron would build a menu of its own first.
  Menu.setApplicationMenu(null);
  if (app.isPackaged && lacksLoginPath(process.env, process.platform))
    await adoptLoginPath(process.env, join(profile, 'login-path'));
  await app.whenReady();
  app.once('will-quit', (event) => {
    event.preventDefault();
    void engine.close().finally(() => app.exit());
  });
  const background = new Background(engine, appWindow);
  // A window holds up a quit while it saves, and closes afterwards.
  let quitting = false;
  app.on('before-quit', () => (quitting = true));
  app.on('window-all-closed', async () => {
    if (quitting || !(await background.staysOpen())) app.quit();
    else Menu.setApplicationMenu(applicationMenu(home));
  });

  const pageUrl = (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || APP_URL;
  prepareSession(session.defaultSession, pageFolder(buildFolder), pageUrl);
  Menu.setApplicationMenu(applicationMenu(home));
  const placementFile = join(profile, 'window.json');
  function openWindow(): BrowserWindow {
    const placement = readPlacement(
      placementFile,
      screen.getAllDisplays().map(({ workArea }) => workArea),
    );
    nativeTheme.themeSource = placement?.theme ?? 'system';
    const window = createWindow(join(buildFolder, '..', 'preload', 'preload.cjs'), pageUrl, placement);
    keepPlacement(window, nativeTheme, placementFile);
    connectWindow(window, engine, pageUrl);
    connectShell(window, home, pageUrl);
    return window;
  }
  await appWindow.open(openWindow, pageUrl);
  // Loading the engine blocks this thread, which the page needs until it has its files. So its first command does that.
  await engine.open();
  // scripts/start.mjs takes this line as the sign that Electron works here.
  console.log(`Muster is open. Its data is in ${home}`);
}

async function giveUp(error: unknown): Promise<void> {
  const cause = describeProblem(toProblem(error));
  console.error(`Muster cannot start. ${cause}`);
  await app.whenReady();
  dialog.showErrorBox('Muster cannot start', cause);
  app.exit(1);
}

export function main(buildFolder: string): void {
  surviveFileSizeLimit();
  start(buildFolder).catch(giveUp);
}
