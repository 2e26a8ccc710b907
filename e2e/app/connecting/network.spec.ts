import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from '../../kit/app-driver';
import {
  answer,
  button,
  field,
  node,
  send,
  shot,
  showTab,
  teamMenu,
  watchTraffic,
} from '../../kit/app/steps';
import { CLI } from '../../kit/paths';
import { copyExamples, provider, writeFolder } from '../../kit/samples/standalone-folders';
import { ask, gate } from '../../kit/scripted-model';

const running = new Set<ChildProcess>();

function muster(home: string, ...args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args], {
    env: { ...process.env, MUSTER_HOME: home },
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  running.add(child);
  return { child, ended: once(child, 'close').finally(() => running.delete(child)) };
}

async function endAll() {
  await Promise.all([...running].map((child) => child.kill() && once(child, 'close')));
}

test.afterEach(endAll);

test('an invited agent appears on the canvas, and the window attaches to a registry', async ({ driver }) => {
  const rest = gate();
  const model = await driver.model(({ agent, results: [result] }) => {
    if (agent === 'lab_machine') return 'Measured: 42.';
    if (agent === 'coder')
      return (async function* () {
        yield 'Writing the example';
        await rest.opened;
        yield ', done.';
      })();
    return result ? JSON.parse(result).response : [ask(agent === 'pm' ? 'lab_machine' : 'coder', 'Do it.')];
  });
  const { page } = await driver.launchWith({ agents: [{ id: 'pm', name: 'Manager' }] }, model.url);
  const dialog = page.getByRole('dialog');

  await test.step('an agent elsewhere joins with one command, works, and is revoked', async () => {
    await button(page, 'Invite an agent on another machine').click();
    await dialog.getByLabel('Name').fill('Lab machine');
    await field(page, 'This machine’s address').fill('127.0.0.1');
    await shot(page, 'network-invite');
    await button(page, 'Make invitation').click();
    const [, ...command] = (await field(page, 'Command to join').innerText()).split(' ');
    await expect(dialog).toContainText('Waiting for it at 127.0.0.1');
    const config = { agent: { description: 'Runs the measurements.' }, ...provider(model.url) };
    const folder = writeFolder(join(driver.folder, 'lab'), config);
    const lab = muster(join(driver.folder, 'away'), ...command, '--config', folder);
    await expect(dialog).toContainText('Lab machine has joined.');
    await shot(page, 'network-joined');
    await button(page, 'Done').click();
    await expect(node(page, 'lab_machine')).toContainText(/Online.*Runs the measurements\./);
    await send(page, 'Measure it.');
    await expect(answer(page)).toHaveText('Measured: 42.');
    await shot(page, 'network-run');
    await page.getByRole('button', { name: /^Listening on port/ }).click();
    await shot(page, 'network-keys');
    await dialog.getByRole('button', { name: 'Revoke' }).click();
    expect((await lab.ended)[0]).toBe(1);
    await button(page, 'Done').click();
    await expect(node(page, 'lab_machine')).toContainText('Offline');
  });

  await test.step("a registry's agents, traffic and words show live", async () => {
    const ports = await copyExamples(driver.folder, model.url);
    await teamMenu(page, 'Attach to a registry');
    await expect(dialog).toContainText('No registry has run');
    muster(driver.home, 'start', '--config', join(driver.folder, 'manager'));
    await expect(button(page, 'Attach')).toBeVisible();
    await shot(page, 'network-attach');
    await button(page, 'Attach').click();
    await expect(node(page, 'manager')).toContainText('Online');
    muster(driver.home, 'start', '--config', join(driver.folder, 'coder'));
    await expect(node(page, 'coder')).toContainText('Online');

    const traffic = await watchTraffic(page);
    muster(driver.home, 'chat', '--port', ports.manager).child.stdin.end('Get an example.\n');
    await expect(node(page, 'coder')).toContainText('Writing the example');
    await node(page, 'coder').click();
    await showTab(page, 'Registry');
    await expect(page.locator('table.registry')).toContainText('In a terminal');
    await shot(page, 'network-registry');
    rest.open();
    await expect(answer(page)).toHaveText('Writing the example, done.');
    await expect.poll(traffic).toContain('coder>manager:delegate');
    await send(page, 'Once more, from the window.');
    await expect(page.locator('.answer')).toHaveCount(2);

    await endAll();
    await expect(page.getByText(`The registry on port ${ports.registry} is not running.`)).toBeVisible();
    await expect(node(page, 'coder')).toContainText('Offline');
    await shot(page, 'network-down');
  });
});
