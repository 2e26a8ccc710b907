import { readFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { parse } from 'yaml';
import { expect, test } from '../kit/app-driver';
import { answer, button, field, node, send, shot, showTab, unfold } from '../kit/app/steps';
import { SOLO } from '../kit/app/teams';
import { ROOT } from '../kit/paths';
import { call } from '../kit/scripted-model';
import { canStartKeyring, startKeyring } from '../kit/servers/keyring';
import { startOAuthMcp } from '../kit/servers/oauth-mcp';

const outcome = (page: Page) => page.getByRole('region', { name: 'Outcome' });
const teamIn = async (path: string) => parse(await readFile(path, 'utf8'));

const shout = (ending: string) => `export default {
  name: 'shout',
  description: 'Says it louder.',
  effect: 'read',
  parameters: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
  execute: ({ text }: { text: string }) => text.toUpperCase() + '${ending}',
};`;

async function retype(page: Page, text: string) {
  await field(page, 'Source').press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

test('a new skill is made, edited, tried, dragged onto an agent and made its coordinator', async ({
  driver,
}) => {
  const model = await driver.model(({ results }) => results[0] ?? [call('shout', { text: 'model' })]);
  const { page, path } = await driver.launchWith(SOLO, model.url);
  const file = join(driver.home, 'skills', 'shout.ts');
  await showTab(page, 'Skills');

  await test.step('make it, and try it as it comes', async () => {
    await button(page, 'New skill').click();
    await field(page, 'Name').fill('no spaces');
    await button(page, 'Create').click();
    await expect(page.getByRole('alert')).toContainText("A skill's name has");
    await field(page, 'Name').fill('shout');
    await page.keyboard.press('Enter');
    await expect(field(page, 'Source')).toContainText('defineSkill');
    await field(page, 'text').fill('one two three');
    await page.keyboard.press('Enter');
    await expect(outcome(page)).toContainText(/"words": 3.*Counting 13 characters/s);
    await shot(page, 'workbench');
  });

  await test.step('break it, and mend it', async () => {
    await retype(page, 'export default {');
    await page.keyboard.press('Escape');
    await page.keyboard.press('ControlOrMeta+s');
    await expect(page.getByRole('alert')).toContainText('shout.ts');
    await shot(page, 'workbench-fault');
    await retype(page, shout('!'));
    await button(page, 'Try it').click();
    await expect(outcome(page)).toContainText('ONE TWO THREE!');
    await expect(page.getByRole('alert')).toBeHidden();
  });

  await test.step('rename it, and try it at once', async () => {
    for (const [name, ending] of [
      ['yell', '#'],
      ['shout', '!'],
    ]) {
      await retype(page, shout(ending).replace('shout', name));
      await button(page, 'Try it').click();
      await expect(outcome(page)).toContainText(`ONE TWO THREE${ending}`);
      await expect(page.getByRole('dialog', { name })).toBeVisible();
    }
  });

  await test.step('an outside edit is picked up, and a conflict loses nothing', async () => {
    await writeFile(file, shout('?'));
    await expect(field(page, 'Source')).toContainText("'?'");
    await retype(page, shout('!!'));
    await writeFile(file, shout('??'));
    await page.reload();
    await showTab(page, 'Skills');
    await button(page, 'Shout').click();
    await expect(field(page, 'Source')).toContainText("'!!'");
    await button(page, 'Save').click();
    await button(page, 'Save mine over it').click();
    await expect(field(page, 'File state')).toHaveText('Saved');
    expect(await readFile(file, 'utf8')).toBe(shout('!!'));
    await button(page, 'Close').click();
  });

  await test.step('give skills by dragging and by keyboard', async () => {
    await button(page, 'Shout').dragTo(node(page, 'solo'));
    await expect(node(page, 'solo')).toContainText('Shout');
    await button(page, 'Give list_files to an agent').press('Enter');
    await page.getByRole('menuitem', { name: 'solo' }).press('Enter');
    await expect.poll(async () => (await teamIn(path)).agents[0].skills).toEqual(['shout', 'list_files']);
    await send(page, 'Go on.');
    await expect(answer(page)).toHaveText('MODEL!!');
    await shot(page, 'library');
  });

  await test.step('a coordinator answers with no model', async () => {
    await node(page, 'solo').click();
    await unfold(page, 'How it works');
    await field(page, 'Coordinator').selectOption('shout');
    const before = model.calls.length;
    await send(page, 'direct');
    await expect(answer(page)).toHaveText('DIRECT!!');
    expect(model.calls).toHaveLength(before);
  });

  await test.step('the other templates work too, and a skill is removed', async () => {
    await showTab(page, 'Skills');
    for (const [kind, result] of [
      ['python', '"words": 2'],
      ['skill_md', 'Give the main point'],
    ]) {
      await button(page, 'New skill').click();
      await field(page, 'Name').fill(kind);
      await field(page, 'Kind').selectOption(kind);
      await button(page, 'Create').click();
      if (kind === 'python') await field(page, 'text').fill('one two');
      await button(page, 'Try it').click();
      await expect(outcome(page)).toContainText(result);
      await shot(page, `workbench-${kind}`);
      await button(page, 'Remove this skill').click();
      await button(page, 'Remove').click();
      await expect(page.getByRole('region', { name: 'Yours' }).getByRole('listitem')).toHaveCount(1);
    }
  });
});

test('the keys of a pasted MCP server and of a skill go to the keyring, and never into the team', async ({
  driver,
}) => {
  const keyring = (driver.keyring = canStartKeyring ? await startKeyring() : undefined);
  const bus = { DBUS_SESSION_BUS_ADDRESS: keyring?.address ?? 'disabled:' };
  const { page, electron, path } = await driver.launchWith(SOLO, undefined, bus);
  const key = 'key-that-was-pasted';
  const server = join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
  const mcpServers = { demo: { command: process.execPath, args: [server], env: { API_KEY: key } } };

  // Playwright starts Chromium with its stand-in for a keyring, which Muster refuses on Linux.
  if (process.platform === 'linux') {
    await button(page, 'Settings').click();
    await showTab(page, 'Secrets');
    await expect(page.getByRole('dialog')).toContainText('This computer has no keyring');
    await expect(button(page, 'Store')).toBeHidden();
    await shot(page, 'no-keyring');
    await button(page, 'Close').click();
    await showTab(page, 'Skills');
    await button(page, 'Add an MCP server').click();
    await field(page, 'Server JSON').fill(JSON.stringify({ mcpServers }));
    await expect(page.getByRole('dialog')).toContainText('Set them in the environment as DEMO_API_KEY');
    await button(page, 'Add').click();
    await expect(page.getByRole('alert')).toContainText('There is no secret named DEMO_API_KEY');
    await shot(page, 'mcp-fault');
    // From here on the stand-in passes for a keyring. The encryption is still safeStorage's own.
    await electron.evaluate(({ safeStorage }) => {
      safeStorage.setUsePlainTextEncryption(true);
      safeStorage.getSelectedStorageBackend = () => 'gnome_libsecret';
    });
  }

  await test.step('paste a server, and try one of its tools', async () => {
    await showTab(page, 'Skills');
    await button(page, 'Add an MCP server').click();
    await field(page, 'Server JSON').fill('{ "mcpServers": ');
    await expect(page.getByRole('alert')).toContainText('This is not JSON');
    await field(page, 'Server JSON').fill(JSON.stringify({ mcpServers }, null, 2));
    await expect(page.getByRole('dialog')).toContainText('stored as DEMO_API_KEY');
    await shot(page, 'mcp-paste');
    await button(page, 'Add').click();
    await expect(button(page, 'Demo')).toHaveAccessibleDescription(/[1-9]\d* tools/);
    await button(page, 'Demo').dragTo(node(page, 'solo'));
    await button(page, 'Demo').click();
    await shot(page, 'mcp-tools');
    await button(page, 'Get env').click();
    await button(page, 'Try it').click();
    await outcome(page).waitFor();
    await shot(page, 'try-tool');
    for (const more of await outcome(page)
      .getByRole('button', { name: /Show all/ })
      .all())
      await more.click();
    await expect(outcome(page)).toContainText('"API_KEY": "[secret]"');
    await button(page, 'Close').click();
  });

  await test.step("store a secret, and pick it in an agent's skill settings", async () => {
    await node(page, 'solo').click();
    await button(page, 'Add a skill').click();
    await page.getByRole('menuitem', { name: 'web_search' }).click();
    await page.getByRole('list', { name: 'Its skills' }).getByText('Search the web').click();
    await field(page, 'provider').selectOption('brave');
    await field(page, 'api_key').fill(key);
    await expect(page.getByRole('alert')).toContainText('not the key itself');
    await button(page, 'Pick: api_key').click();
    await page.getByRole('menuitem', { name: 'Manage secrets' }).click();
    const settings = page.getByRole('dialog');
    await settings.getByLabel('Name').fill('BRAVE_KEY');
    await settings.getByLabel('Value').fill(key);
    await button(page, 'Store').click();
    await expect(settings.getByRole('listitem')).toHaveText(['BRAVE_KEY', 'DEMO_API_KEY']);
    await shot(page, 'secrets');
    await button(page, 'Close').click();
    await button(page, 'Pick: api_key').click();
    await page.getByRole('menuitem', { name: 'BRAVE_KEY' }).click();
    await shot(page, 'skill-settings');
  });

  await expect
    .poll(() => teamIn(path))
    .toMatchObject({
      mcp_servers: { demo: { env: { API_KEY: '${secret:DEMO_API_KEY}' } } },
      agents: [
        {
          skills: ['demo', 'web_search'],
          skill_settings: { web_search: { provider: 'brave', api_key: '${secret:BRAVE_KEY}' } },
        },
      ],
    });
  const { secrets } = JSON.parse(await readFile(join(driver.home, 'secrets.json'), 'utf8'));
  const decrypted = await electron.evaluate(
    ({ safeStorage }, stored) => safeStorage.decryptString(Buffer.from(stored, 'base64')),
    secrets.DEMO_API_KEY,
  );
  expect(decrypted).toBe(key);
  expect(atob(secrets.BRAVE_KEY) + (await readFile(path, 'utf8'))).not.toContain(key);

  await test.step('sign in to a hosted server, and out again', async () => {
    const hosted = await startOAuthMcp();
    const opened = await electron.evaluateHandle(({ shell }) => {
      const urls: string[] = [];
      shell.openExternal = async (url) => void urls.push(url);
      return urls;
    });
    await showTab(page, 'Skills');
    await button(page, 'Add an MCP server').click();
    await field(page, 'Server JSON').fill(hosted.url);
    await button(page, 'Add').click();
    await button(page, 'Sign in').click();
    await expect.poll(() => opened.jsonValue()).toHaveLength(1);
    await shot(page, 'mcp-sign-in');
    await fetch((await opened.jsonValue())[0]!);
    await expect(button(page, 'Server')).toHaveAccessibleDescription('1 tool');
    await expect(page.getByText(keyring ? 'Signed in.' : /^Signed in/)).toBeVisible();
    await shot(page, 'mcp-signed-in');
    const stored = () => readdir(join(driver.home, 'sign-ins'));
    if (keyring) expect(await stored()).toHaveLength(1);
    await button(page, 'Sign out').click();
    await expect(button(page, 'Server')).toHaveAccessibleDescription('Not signed in');
    if (keyring) expect(await stored()).toEqual([]);
    await hosted.close();
  });

  await test.step('remove the server and its secret', async () => {
    await showTab(page, 'Skills');
    await button(page, 'Remove the server demo').click();
    await expect.poll(async () => (await teamIn(path)).agents[0].skills).toEqual(['web_search']);
    await button(page, 'Settings').click();
    await button(page, 'Remove DEMO_API_KEY').click();
    await button(page, 'Remove').click();
    await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText(['BRAVE_KEY']);
  });
});
