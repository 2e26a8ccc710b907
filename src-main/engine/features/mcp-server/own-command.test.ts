import { expect, test } from 'vitest';
import { cliLaunch, cliLine } from './own-command';

const MOUNT = '/tmp/.mount_MusterAbC123';
const env = { APPDIR: MOUNT, APPIMAGE: "/home/kim/Kim's apps/Muster.AppImage" };
const host = { env, execPath: '/bin/electron', platform: 'linux', versions: { electron: '41' } } as const;

test('an AppImage names its own file, never the place where it is mounted', () => {
  const build = `${MOUNT}/resources/app/out/main`;
  expect(cliLaunch(build, host)).toEqual({ command: env.APPIMAGE, args: [], env: {} });
  expect(cliLine(build, ['runs'], host)).toBe(`'/home/kim/Kim'\\''s apps/Muster.AppImage' runs`);
});

test('the variables of another AppImage are ignored', () => {
  expect(cliLaunch('/src/out/main', host)).toEqual({
    command: '/bin/electron',
    args: ['/src/out/main/cli.js'],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
  expect(cliLine('/src/out/main', ['--team', 'a $b'], host)).toBe(`node /src/out/main/cli.js --team 'a $b'`);
});
