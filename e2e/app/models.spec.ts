import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, test } from '../kit/app-driver';
import { button, chat, field, shot, showTab } from '../kit/app/steps';
import { deadAddress, listen } from '../kit/servers/loopback';
import { ggufFile, startHub, startPullingOllama } from '../kit/servers/model-files';

async function defaultModel(page: Page) {
  const settings: any = await page.evaluate(() => window.muster!.invoke('settings.get', {}));
  return settings.value.default_model;
}

test('first launch with nothing installed: one click gets a model, which can be stopped and resumed', async ({
  driver,
}) => {
  const hub = await startHub(ggufFile({}, 2_000_000));
  const { page } = await driver.launch(await deadAddress(), { HF_ENDPOINT: hub.url });
  const get = chat(page).getByRole('button', { name: /^Get Qwen3/ });
  await expect(get).toBeVisible();
  await shot(page, 'first-model');
  await button(page, 'Add Writer').click();
  await field(page, 'Message').fill('Hello');
  await field(page, 'Message').press('Enter');
  await expect(field(page, 'Model set-up')).toBeFocused();
  await expect(field(page, 'Model set-up')).toContainText('Your message is kept');
  await expect(chat(page).getByRole('article')).toHaveCount(0);
  await shot(page, 'first-model-kept');
  await button(page, 'Other models').click();
  await expect(button(page, 'Get Qwen3 0.6B')).toBeVisible();
  await shot(page, 'other-models');
  await button(page, 'Close').click();

  await writeFile(join(driver.folder, 'cut.gguf'), ggufFile().subarray(0, 200));
  const chooser = page.waitForEvent('filechooser');
  await button(page, 'Use a GGUF file').click();
  await (await chooser).setFiles(join(driver.folder, 'cut.gguf'));
  await expect(chat(page).getByRole('alert')).toContainText('is cut short');

  hub.script.faults.push('stall');
  await get.click();
  await expect(chat(page)).toContainText('4 MB of 8 MB');
  await shot(page, 'first-model-downloading');
  await page.getByRole('button', { name: /^Stop downloading/ }).click();
  await chat(page)
    .getByRole('button', { name: /^Resume Qwen3/ })
    .click();
  await expect(field(page, 'Model set-up')).toBeHidden();
  await expect(field(page, 'Message')).toHaveValue('Hello');
  expect(await defaultModel(page)).toEqual({ provider: 'embedded', name: expect.stringMatching(/^qwen3:/) });

  await button(page, 'Settings').click();
  await showTab(page, 'Models');
  await button(page, 'Get Qwen3 Embedding 0.6B').waitFor();
  await expect(page.getByRole('list', { name: 'Installed models' })).toContainText(/qwen3:.*8 MB.*Default/);
  await shot(page, 'models-embedded');
  await hub.close();
});

test('an empty Ollama is given a model, and an OpenAI-compatible server is set up', async ({ driver }) => {
  const ollama = await startPullingOllama({ 'embedder:latest': ['embedding'] });
  const keys: unknown[] = [];
  const hosted = await listen(({ headers }, response) => {
    keys.push(headers.authorization);
    response.end(JSON.stringify({ data: [{ id: 'large' }, { id: 'small' }] }));
  });
  const { electron, page } = await driver.launch(ollama.url);
  // A bare X server has no keyring, so Electron's stand-in passes for one.
  await electron.evaluate(({ safeStorage }) => {
    if (process.platform !== 'linux') return;
    safeStorage.setUsePlainTextEncryption(true);
    safeStorage.getSelectedStorageBackend = () => 'gnome_libsecret';
  });
  await expect(chat(page)).toContainText('Ollama is running, but has no chat model');
  await chat(page)
    .getByRole('button', { name: /^Get Qwen3/ })
    .click();
  await expect(chat(page)).toContainText('600 MB of 1.4 GB');
  ollama.finish();
  await expect(page.getByText('Your team needs a model')).toBeHidden();
  // The embedding model follows it.
  await expect.poll(() => ollama.pulls.size).toBe(1);
  ollama.finish();
  await expect
    .poll(() => page.evaluate(() => window.muster!.invoke('models.downloads', {})))
    .toMatchObject({ value: [] });

  await button(page, 'Settings').click();
  await showTab(page, 'Models');
  await expect(page.getByRole('list', { name: 'Installed models' })).toContainText(
    /qwen3:.*tools.*1\.4 GB.*Default/,
  );
  await button(page, 'Use embedder:latest').click();
  await expect
    .poll(() => defaultModel(page))
    .toMatchObject({ provider: 'ollama', embedding: 'embedder:latest' });
  await shot(page, 'models-ollama');

  await field(page, 'Provider').selectOption('openai');
  await field(page, 'Server address').fill(hosted.url);
  await field(page, 'API key').fill('sk-test-1234');
  await field(page, 'API key').press('Enter');
  await expect(button(page, 'Use another key')).toBeVisible();
  await field(page, 'Dollars for a million input tokens').fill('0.25');
  expect(keys).toEqual([]);
  await button(page, 'Connect').click();
  await expect(page.getByText('answers, with 2 models')).toBeVisible();
  await button(page, 'Pick: Default model').click();
  await page.getByRole('menuitem', { name: 'small' }).click();
  await page.getByText('Embeddings, pool and tuning').click();
  await field(page, 'Pool').fill(`${hosted.url}/a/v1\n${hosted.url}/b/v1`);
  await shot(page, 'models-openai');
  await expect
    .poll(() => defaultModel(page))
    .toEqual({
      provider: 'openai',
      name: 'small',
      base_url: hosted.url,
      api_key: '${secret:MODEL_API_KEY}',
      price: { input: 0.25 },
      pool: [`${hosted.url}/a/v1`, `${hosted.url}/b/v1`],
    });
  expect(new Set(keys)).toEqual(new Set(['Bearer sk-test-1234']));
  await Promise.all([ollama.close(), hosted.close()]);
});

test('Anthropic is set up with its thinking, and a wait for a busy service shows in the chat', async ({
  driver,
}) => {
  const asked: string[] = [];
  const service = await listen(({ url }, response) => {
    asked.push(url!);
    const described = { id: 'claude-sonnet-4-5' };
    if (url === '/v1/messages')
      return void response.writeHead(529, { 'retry-after': '60' }).end('{"error":{"message":"Overloaded"}}');
    response.end(JSON.stringify(url!.includes('?') ? { data: [described] } : described));
  });
  const { page } = await driver.launch(await deadAddress(), { ANTHROPIC_API_KEY: '' });
  await button(page, 'Add Writer').click();
  await button(page, 'Settings').click();
  await showTab(page, 'Models');
  await field(page, 'Provider').selectOption('anthropic');
  await expect(field(page, 'Server address')).toHaveAttribute('placeholder', 'https://api.anthropic.com/v1');
  await shot(page, 'models-anthropic-empty');
  await field(page, 'Server address').fill(service.url);
  await button(page, 'Connect').click();
  await expect(page.getByText('answers, with 1 model')).toBeVisible();
  await field(page, 'Default model').fill('claude-sonnet-4-5');
  await page.getByText('Embeddings, pool and tuning').click();
  await expect(field(page, 'Context tokens')).toHaveAttribute('placeholder', 'Automatic');
  await field(page, 'Thinking').selectOption('low');
  await field(page, 'Thinking').scrollIntoViewIfNeeded();
  await shot(page, 'models-anthropic');
  await expect
    .poll(() => defaultModel(page))
    .toEqual({ provider: 'anthropic', name: 'claude-sonnet-4-5', base_url: service.url, thinking: 'low' });
  await button(page, 'Close').click();

  await field(page, 'Message').fill('Hello');
  await field(page, 'Message').press('Enter');
  await expect(chat(page)).toContainText('Waiting for a busy server');
  await page.locator('.react-flow__pane').click({ position: { x: 30, y: 200 } });
  await shot(page, 'models-busy');
  expect(asked.filter((url) => url === '/v1/messages')).toHaveLength(1);
  await service.close();
});
