import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const DOWNLOAD_MS = 10 * 60_000;

/** Chromium refuses to run as root with its sandbox on. For anyone else the sandbox stays on. */
export const SANDBOX_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** The environment for Electron. Editors built on it leave a variable behind that would turn it into Node. */
export const ELECTRON_ENV = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };

/**
 * The path of Electron's binary, which is downloaded at first use, or why there can be no window.
 * @returns {{ path: string } | { obstacle: string }}
 */
export function findElectron() {
  const { DISPLAY, WAYLAND_DISPLAY, ELECTRON_OVERRIDE_DIST_PATH } = process.env;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY)
    return { obstacle: 'there is no display' };
  const folder = dirname(require.resolve('electron'));
  if (!ELECTRON_OVERRIDE_DIST_PATH && !existsSync(join(folder, 'path.txt'))) {
    console.error('Downloading Electron. This happens once.');
    // Its downloader heeds HTTPS_PROXY only when told to.
    const hasProxy = Object.entries(process.env).some(
      ([name, value]) => /^https?_proxy$/i.test(name) && value,
    );
    const env = hasProxy ? { ELECTRON_GET_USE_PROXY: 'true', ...process.env } : process.env;
    const { status } = spawnSync(process.execPath, [join(folder, 'install.js')], {
      env,
      timeout: DOWNLOAD_MS,
    });
    if (status !== 0) return { obstacle: 'Electron could not be downloaded' };
  }
  return { path: String(require('electron')) };
}
