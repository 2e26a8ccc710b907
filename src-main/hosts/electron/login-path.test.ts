import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { needs } from '../../../e2e/kit/system';
import { adoptLoginPath, lacksLoginPath } from './login-path';

function user() {
  needs('sh');
  const home = mkdtempSync(join(tmpdir(), 'muster-path-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const file = join(home, 'login-path');
  async function launch(profile: string, SHELL = '/bin/bash') {
    writeFileSync(join(home, '.bash_profile'), profile);
    const env = { HOME: home, SHELL, PATH: '/usr/bin:/bin' };
    await adoptLoginPath(env, file);
    return env;
  }
  return { home, file, launch };
}

test('only an app that no terminal started asks the shell', () => {
  expect(lacksLoginPath({}, 'darwin')).toBe(true);
  expect(lacksLoginPath({ TERM: 'linux' }, 'linux')).toBe(true);
  expect(lacksLoginPath({ TERM: 'xterm-256color' }, 'linux')).toBe(false);
  expect(lacksLoginPath({}, 'win32')).toBe(false);
});

test('the first launch waits for the shell, and the next begins with its last answer', async () => {
  const { file, launch } = user();
  const first = await launch('printf "Hello"; PATH="/my tools:.:/bin"');
  expect(first.PATH).toMatch(/^\/my tools:\/bin:\/usr\/bin:/);
  const next = await launch('PATH=/newer');
  expect(next.PATH).toBe(first.PATH);
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('/newer');
  expect(next.PATH).toMatch(/^\/newer:\/usr\/bin:/);
});

test.each([
  ['exit 1', '/bin/bash'],
  ['', '/no/such/shell'],
])('with the profile %j in %s, the usual folders are added', async (profile, shell) => {
  const { home, launch } = user();
  expect((await launch(profile, shell)).PATH).toBe(
    `/usr/bin:/bin:${home}/.local/bin:/opt/homebrew/bin:/usr/local/bin`,
  );
});
