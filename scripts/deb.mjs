// Makes a deb of the unpacked Linux app, with dpkg-deb. On other systems electron-builder has made the installer.
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { profileFor } from './apparmor.mjs';

const ROOT = join(import.meta.dirname, '..');
const APP = '/opt/Muster';
const DEPENDS =
  'libgtk-3-0, libnss3, libgbm1, libasound2t64 | libasound2, libnotify4, libsecret-1-0, procps, xdg-utils, bubblewrap';

function buildDeb() {
  const { version, description } = /** @type {{ version: string, description: string }} */ (
    JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
  );
  const [architecture, unpacked] =
    process.arch === 'x64' ? ['amd64', 'linux-unpacked'] : [process.arch, `linux-${process.arch}-unpacked`];
  const tree = join(ROOT, 'dist', 'deb');
  /** @type {(path: string) => string} */
  const place = (path) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  rmSync(tree, { recursive: true, force: true });
  cpSync(join(ROOT, 'packaging', 'deb'), tree, { recursive: true });
  execFileSync('cp', ['--archive', '--link', join(ROOT, 'dist', unpacked), place(APP)]);
  symlinkSync(`${APP}/muster`, place('/usr/bin/muster'));
  cpSync(join(ROOT, 'LICENSE'), place('/usr/share/doc/muster/copyright'));
  writeFileSync(place(`${APP}/resources/apparmor-profile`), profileFor('muster', `${APP}/muster-app`));
  const icons = join(ROOT, 'resources', 'icons');
  for (const size of readdirSync(icons).flatMap((name) => /^\d+x\d+(?=\.png$)/.exec(name) ?? []))
    cpSync(join(icons, `${size}.png`), place(`/usr/share/icons/hicolor/${size}/apps/muster.png`));
  execFileSync('chmod', ['-R', 'u=rwX,go=rX', tree]);
  for (const script of ['postinst', 'prerm']) chmodSync(place(`/DEBIAN/${script}`), 0o755);

  const control = {
    Package: 'muster',
    Version: version,
    Architecture: architecture,
    Maintainer: 'The Muster contributors',
    'Installed-Size': Number.parseInt(execFileSync('du', ['-sk', tree], { encoding: 'utf8' })),
    Depends: DEPENDS,
    Recommends: 'python3',
    Section: 'devel',
    Priority: 'optional',
    Description: `Teams of AI agents\n ${description}`,
  };
  const lines = Object.entries(control).map(([field, value]) => `${field}: ${value}\n`);
  writeFileSync(place('/DEBIAN/control'), lines.join(''));
  const deb = join(ROOT, 'dist', `muster_${version}_${architecture}.deb`);
  execFileSync('dpkg-deb', ['--root-owner-group', '-Zzstd', '--build', tree, deb], { stdio: 'inherit' });
  rmSync(tree, { recursive: true });
}

if (process.platform === 'linux') buildDeb();
