// Opens the built app. Where Electron cannot start, it serves the same UI for a browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ELECTRON_ENV, SANDBOX_FLAGS, findElectron } from './electron.mjs';

const root = join(import.meta.dirname, '..');
let interrupted = false;

/**
 * Waits for a child to end, and passes on to it a request to end this script.
 * @param {import('node:child_process').ChildProcess} child
 * @returns {Promise<number>}
 */
async function exitCodeOf(child) {
  // A terminal sends Ctrl-C to the child too. It is passed on as SIGTERM, since a second Ctrl-C means "at once".
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      interrupted = true;
      child.kill('SIGTERM');
    });
  }
  const [code] = await once(child, 'exit');
  return code ?? 1;
}

/**
 * @param {string} log What Electron wrote before it ended.
 * @returns {string}
 */
function obstacleIn(log) {
  const library = /error while loading shared libraries: ([^:]+)/.exec(log)?.[1];
  if (library) return `Electron needs the library ${library}`;
  if (/sandbox/i.test(log))
    return 'Chromium’s sandbox is not usable here; for Ubuntu, see docs/guide/start.md';
  if (/X server|\$DISPLAY|Wayland/i.test(log)) return 'the display does not answer';
  return log.trim().split('\n').at(-1) || 'Electron ended at once';
}

/**
 * Runs the app until it ends. Resolves to the reason if it never showed a window.
 * @returns {Promise<string | undefined>}
 */
async function openApp() {
  const electron = findElectron();
  if ('obstacle' in electron) return electron.obstacle;
  const args = [root, ...SANDBOX_FLAGS, ...process.argv.slice(2)];
  const app = spawn(electron.path, args, { env: ELECTRON_ENV, stdio: ['ignore', 'pipe', 'pipe'] });
  let opened = false;
  let log = '';
  app.stdout
    .on('data', (chunk) => (opened ||= String(chunk).includes('Muster is open')))
    .pipe(process.stdout);
  app.stderr.on('data', (chunk) => (log = (log + chunk).slice(-20_000)));
  const code = await exitCodeOf(app).catch((error) => {
    log = error.message;
    return 1;
  });
  if (interrupted || code === 0) return undefined;
  if (!opened && !log.includes('Muster cannot start')) return obstacleIn(log);
  process.stderr.write(log);
  process.exitCode = code;
  return undefined;
}

const obstacle = await openApp();
if (obstacle) {
  console.error(`The window cannot open (${obstacle}), so Muster runs in your browser.`);
  const cli = join(root, 'out', 'main', 'cli.js');
  process.exitCode = await exitCodeOf(spawn(process.execPath, [cli, 'serve'], { stdio: 'inherit' }));
}
