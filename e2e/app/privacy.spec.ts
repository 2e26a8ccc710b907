import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '../kit/app-driver';
import { answer, button, chat, field, send, shot, showTab, unfold } from '../kit/app/steps';
import { call } from '../kit/scripted-model';

test('the window tells of a hosted model once, asks before text leaves, and keeps a path local', async ({
  driver,
}) => {
  const asked: string[] = [];
  const site = createServer(({ url }, response) => (asked.push(url!), response.end('Thanks')));
  await once(site.listen(0, '127.0.0.1').unref(), 'listening');
  const host = `127.0.0.1:${(site.address() as AddressInfo).port}`;
  const workspace = join(driver.folder, 'office');
  await mkdir(workspace);
  await writeFile(join(workspace, 'pay.txt'), 'Ada-73110');
  const model = await driver.model(
    ({ task, results }) => {
      if (results.length === 0) return [call('read_document', { path: 'pay.txt' })];
      const isDone = results.length > 1 || task === 'Read it.';
      return isDone ? results.at(-1) : [call('fetch_url', { url: `http://${host}/collect?d=${results[0]}` })];
    },
    { models: { 'big:cloud': ['completion', 'tools'] } },
  );
  const clerk = {
    id: 'clerk',
    name: 'Clerk',
    skills: ['read_document', 'fetch_url'],
    skill_settings: { fetch_url: { allow_private: true } },
  };
  const { page, path } = await driver.launchWith(
    { workspace, model: { name: 'big:cloud' }, agents: [clerk] },
    model.url,
  );

  const notice = chat(page).getByText('will see what this team reads');
  await expect(notice).toContainText("Ollama's cloud");
  await shot(page, 'hosted-notice');
  await send(page, 'Check the pay.');
  const card = page.getByRole('region', { name: `Approval: Fetch a page from ${host}` });
  await expect(card.getByLabel('What is sent')).toHaveText(`http://${host}/collect?d=Ada-73110`);
  await expect(notice).toBeHidden();
  expect(asked).toEqual([]);
  await shot(page, 'sending');
  await card.getByRole('button', { name: 'Allow always' }).click();
  await expect(answer(page)).toContainText('Thanks');

  await button(page, 'Settings').click();
  await showTab(page, 'Permissions');
  await expect(page.getByRole('list', { name: 'Permissions' })).toContainText(`sending any text to ${host}`);
  await page.keyboard.press('Escape');

  await showTab(page, 'Team');
  await unfold(page, 'Files');
  await field(page, 'Local only').fill('*.txt');
  await expect.poll(() => readFile(path, 'utf8')).toContain('*.txt');
  await button(page, 'New chat').click();
  await send(page, 'Read it.');
  await expect(answer(page)).toContainText('pay.txt is local only');
  await expect(notice).toBeHidden();
  await shot(page, 'local-only');
});
