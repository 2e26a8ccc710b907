import { expect, test } from 'vitest';
import { cliLaunch, cliLine } from './own-command';

const host = { execPath: '/bin/electron', platform: 'linux', versions: { electron: '41' } } as const;

test('a checkout is started by its own program, and a line for a terminal is quoted', () => {
  expect(cliLaunch('/src/out/main', host)).toEqual({
    command: '/bin/electron',
    args: ['/src/out/main/cli.js'],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
  expect(cliLine('/src/out/main', ['--team', 'a $b'], host)).toBe(`node /src/out/main/cli.js --team 'a $b'`);
});
