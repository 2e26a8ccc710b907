import { existsSync, readFileSync } from 'node:fs';
import { rename, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type AfterPackContext, Arch, type Configuration } from 'electron-builder';

const { platform, arch, env } = process;
const electronDist = env.ELECTRON_OVERRIDE_DIST_PATH;
const llamaBuild = `${platform === 'darwin' ? 'mac' : platform === 'win32' ? 'win' : platform}-${arch}`;

/** Sources, build tools and other systems' binaries in the packages that stay outside the bundles. */
const UNUSED = [
  '**/*.{map,d.mts,d.cts,tsbuildinfo}',
  '{typescript,@typescript,node-addon-api}/**',
  'zeromq/{src,script}/**',
  `zeromq/build/!(${platform}|manifest.json)/**`,
  `zeromq/build/*/!(${arch})/**`,
  'zeromq/build/**/musl-*/**',
  'cmake-ts/{src/**,build/!(loader.js),build/*/**}',
  '@photostructure/sqlite/{src,scripts}/**',
  `@photostructure/sqlite/prebuilds/!(${platform}-${arch})/**`,
  '@photostructure/sqlite/prebuilds/*/*musl*',
  '@napi-rs/keyring-*-musl/**',
  'node-llama-cpp/{templates/**,llama/gitRelease.bundle,llama/addon/**}',
  `@node-llama-cpp/!(${llamaBuild}|${llamaBuild}-vulkan|${llamaBuild}-metal)/**`,
];

function refuseOtherSystems(target: AfterPackContext): void {
  const wanted = `${target.electronPlatformName} ${Arch[target.arch]}`;
  if (wanted !== `${platform} ${arch}`)
    throw new Error(`Build for ${wanted} on such a machine: npm installs only this one's llama.cpp.`);
}

/** On Linux the embedded model cannot run in Electron, so the app takes along the Node that builds it. */
function nodeFiles(): { from: string; to: string }[] {
  if (platform !== 'linux') return [];
  const licence = ['LICENSE', 'share/doc/node/LICENSE', 'share/doc/nodejs/LICENSE']
    .map((path) => join(dirname(process.execPath), '..', path))
    .find((path) => existsSync(path));
  if (!licence || process.config.variables.node_shared_openssl)
    throw new Error(
      "Build with a Node from nodejs.org. This one lacks its licence, or needs the system's libraries.",
    );
  return [
    { from: process.execPath, to: 'node/node' },
    { from: licence, to: 'node/LICENSE' },
  ];
}

/** On Linux, the desktop entry and /usr/bin both start `muster`. The script takes that name. */
async function putScriptFirst({ appOutDir, electronPlatformName }: AfterPackContext): Promise<void> {
  if (electronPlatformName !== 'linux') return;
  await rename(join(appOutDir, 'muster'), join(appOutDir, 'muster-app'));
  await symlink(join('resources', 'bin', 'muster'), join(appOutDir, 'muster'));
  await rm(join(appOutDir, 'resources', 'default_app.asar'), { force: true });
}

export default {
  appId: 'app.muster.desktop',
  copyright: 'Copyright © The Muster contributors',
  artifactName: '${productName}-${version}-${os}-${arch}.${ext}',
  publish: null,
  directories: { output: 'dist', buildResources: 'packaging' },
  ...(electronDist && {
    electronDist,
    electronVersion: readFileSync(join(electronDist, 'version'), 'utf8').trim().replace(/^v/, ''),
  }),
  electronLanguages: ['en', 'en-US'],
  // With no archive, every path is a real file, also for the system's loader and for MCP clients.
  asar: false,
  // The native modules use Node-API, so the binaries from npm load in Electron as they are.
  npmRebuild: false,
  files: ['out', 'LICENSE', ...UNUSED.map((pattern) => `!**/node_modules/${pattern}`)],
  extraResources: [
    { from: 'packaging', to: 'bin', filter: platform === 'win32' ? 'muster.cmd' : 'muster' },
    { from: 'packaging/NOTICES.md', to: 'NOTICES.md' },
    ...nodeFiles(),
  ],
  fileAssociations: {
    ext: 'muster',
    name: 'Muster.Bundle',
    description: 'Muster team bundle',
    mimeType: 'application/x-muster-bundle',
    role: 'Viewer',
    rank: 'Owner',
  },
  beforePack: refuseOtherSystems,
  afterPack: putScriptFirst,
  extraMetadata: { desktopName: 'muster.desktop', author: { name: 'The Muster contributors' } },

  // There is no AppImage: where user namespaces are restricted, it could run only without Chromium's sandbox.
  linux: { target: 'dir', executableName: 'muster' },
  mac: {
    target: 'dmg',
    minimumSystemVersion: '13.0',
    icon: 'resources/icons/mac.png',
    category: 'public.app-category.developer-tools',
    // Apple silicon runs nothing unsigned, so with no certificate the signature is an ad hoc one.
    ...(!env.CSC_LINK && { identity: '-', hardenedRuntime: false }),
  },
  win: { target: 'nsis', icon: 'resources/icons/512x512.png' },
  nsis: { oneClick: false, allowToChangeInstallationDirectory: true },
} satisfies Configuration;
