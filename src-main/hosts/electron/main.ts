import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Menu, app, dialog, nativeTheme, protocol, safeStorage, screen, session } from 'electron';
import { keepEngine } from '../../engine/keeper';
import { type Transport, apiOver } from '../../protocol/api';
import { describeProblem, toProblem } from '../../protocol/problem';
import { surviveFileSizeLimit } from '../file-limit';
import { dataFolder } from '../home';
import { pageFolder } from '../page';
import { APP_URL, SCHEME } from './address';
import { connectWindow } from './ipc';
import { keyring } from './keyring';
import { applicationMenu } from './menu';
import { keepPlacement, readPlacement } from './placement';
import { prepareSession } from './session';
import { connectShell, raise } from './shell';
import { createWindow } from './window';

const buildFolder = import.meta.dirname;

async function applyTheme(engine: Transport): Promise<void> {
  nativeTheme.themeSource = (await apiOver(engine).call('settings.get', {})).theme;
}

/** The engine, with the window's frame and menus following the theme that is set through it. */
function withTheme(engine: Transport): Transport {
  return {
    subscribe: (listener) => engine.subscribe(listener),
    async invoke(name, input) {
      const result = await engine.invoke(name, input);
      if (name === 'settings.set' && result.ok) await applyTheme(engine);
      return result;
    },
  };
}

async function start(): Promise<void> {
  // Electron takes these settings only before it is ready, so nothing above `whenReady` may wait.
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

  const secretStore = keyring(join(home, 'secrets.json'), safeStorage);
  const [engine] = await Promise.all([keepEngine({ home, buildFolder, secretStore }), app.whenReady()]);
  app.once('will-quit', (event) => {
    event.preventDefault();
    void engine.close().finally(() => app.exit());
  });
  app.on('window-all-closed', () => app.quit());

  const pageUrl = (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || APP_URL;
  // If the settings cannot be read, the window opens all the same, and says why.
  await applyTheme(engine).catch(() => undefined);
  prepareSession(session.defaultSession, pageFolder(buildFolder), pageUrl);
  Menu.setApplicationMenu(applicationMenu(home));
  const placementFile = join(profile, 'window.json');
  const placement = readPlacement(
    placementFile,
    screen.getAllDisplays().map(({ workArea }) => workArea),
  );
  const window = createWindow(join(buildFolder, '..', 'preload', 'preload.cjs'), pageUrl, placement);
  keepPlacement(window, placementFile);
  connectWindow(window, withTheme(engine), pageUrl);
  connectShell(window, home, pageUrl);
  app.on('second-instance', () => raise(window));
  // scripts/start.mjs takes this line as the sign that Electron works here.
  window.webContents.once('dom-ready', () => console.log(`Muster is open. Its data is in ${home}`));
  // A load that is cut short by a reload or by closing the window is no failure.
  window.loadURL(pageUrl).catch((error: Error) => console.error(error.message));
}

surviveFileSizeLimit();
start().catch(async (error: unknown) => {
  const cause = describeProblem(toProblem(error));
  console.error(`Muster cannot start. ${cause}`);
  await app.whenReady();
  dialog.showErrorBox('Muster cannot start', cause);
  app.exit(1);
});
