// The deb, really installed on this machine and removed again. It needs root or sudo, so only `.ci/run` asks for it.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '../kit/app-driver';
import { leaveHome, quit, startElectron } from '../kit/app/launch';
import { answer, openFile, send } from '../kit/app/steps';
import { ROOT } from '../kit/paths';
import { copyReleasedData } from '../kit/released-data';
import { script, writeTeam } from './team';

const run = promisify(execFile);
const IS_ROOT = process.getuid?.() === 0;
const NOBODY = 65534;
const KILLED_RUN = '8d068ce2c948';
const dpkg = (...args: string[]) => (IS_ROOT ? run('dpkg', args) : run('sudo', ['dpkg', ...args]));

test.skip(!process.env.CI, 'It installs a package on this machine.');
test.afterAll(() => dpkg('--purge', 'muster'));

test('the deb runs a team for a plain user, over the data of a release, and leaves that data behind', async ({
  driver,
}) => {
  const model = await driver.model(
    (call) => (call.body.model === 'm' ? `${call.agent} is done` : script(call)),
    { models: { scripted: ['completion', 'tools'], m: ['completion', 'tools'] } },
  );
  const { folder } = driver;
  const home = await copyReleasedData(folder, model.url);
  const team = writeTeam(join(folder, 'team'), 'Shipped');
  await writeFile(team, `model: { name: scripted }\n`, { flag: 'a' });
  const XAUTHORITY = join(folder, 'Xauthority');
  if (process.env.XAUTHORITY) await copyFile(process.env.XAUTHORITY, XAUTHORITY);
  const program = join(folder, 'as-user');
  const asUser = IS_ROOT ? `setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups ` : '';
  await writeFile(program, `#!/bin/sh\nexec ${asUser}muster "$@"\n`, { mode: 0o755 });
  if (IS_ROOT) await run('chown', ['-R', `${NOBODY}:${NOBODY}`, folder]);
  const env = { HOME: folder, MUSTER_HOME: home, OLLAMA_HOST: model.url, PATH: '/usr/bin:/bin', XAUTHORITY };
  const muster = async (...args: string[]) => (await run(program, args, { cwd: folder, env })).stdout;

  const deb = readdirSync(join(ROOT, 'dist')).find((name) => name.endsWith('.deb'))!;
  await dpkg('--install', join(ROOT, 'dist', deb));
  expect(await readFile('/opt/Muster/resources/apparmor-profile', 'utf8')).toContain(
    '"/opt/Muster/muster-app"',
  );

  await test.step('the command upgrades the data, finishes a run of the release, and runs a new one', async () => {
    expect(JSON.parse(await muster('runs', '--json'))).toHaveLength(5);
    expect(await muster('resume', KILLED_RUN)).toBe('pm is done\n');
    expect(await muster('run', team, 'one two')).toBe('2 words, by Python; ONE TWO\n');
  });

  await test.step('the window runs a team, with Chromium’s sandbox on', async () => {
    const app = await startElectron([], env, program, true);
    driver.apps.push(app);
    expect(await app.electron.evaluate((main) => main.app.commandLine.hasSwitch('no-sandbox'))).toBe(false);
    await leaveHome(app);
    await openFile(app.page, team);
    await send(app.page, 'three four five');
    await expect(answer(app.page)).toHaveText('3 words, by Python; THREE FOUR FIVE');
    await quit(app);
  });

  await dpkg('--remove', 'muster');
  expect(['/opt/Muster', '/usr/bin/muster', join(home, 'journal.sqlite')].map(existsSync)).toEqual([
    false,
    false,
    true,
  ]);
});
