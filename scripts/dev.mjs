// Runs the app from source: the page reloads on a change, and the app restarts on a change to the engine.
import { spawnSync } from 'node:child_process';
import { ELECTRON_ENV, SANDBOX_FLAGS, findElectron } from './electron.mjs';

const electron = findElectron();
if ('obstacle' in electron) {
  console.error(`The window cannot open: ${electron.obstacle}. "npm start" can serve the UI for a browser.`);
  process.exit(1);
}

// electron-vite does not download Electron, so it is told where the binary is.
const env = { ...ELECTRON_ENV, ELECTRON_EXEC_PATH: electron.path };
const command = `electron-vite dev --watch -- ${SANDBOX_FLAGS.join(' ')}`;
process.exitCode = spawnSync(command, { env, shell: true, stdio: 'inherit' }).status ?? 1;
