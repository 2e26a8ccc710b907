import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from '../kit/app-driver';
import { answer, button, field, lastTurn, node, openFile, rows, send, shot } from '../kit/app/steps';

/** A server of the test's own that nothing should ever call. */
async function startTripwire() {
  const hits: string[] = [];
  const server = createServer((request, response) => {
    hits.push(request.url!);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    hits,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close(),
  };
}

test('model text runs no script, loads no image and leads the window nowhere', async ({ driver }) => {
  const tripwire = await startTripwire();
  const text = [
    '<script>window.ran = true</script>',
    `<img src="${tripwire.url}/html.png" onerror="window.ran = true">`,
    `<iframe src="${tripwire.url}/frame"></iframe>`,
    `![a chart](${tripwire.url}/markdown.png)`,
    '[script link](javascript:window.ran=true)',
    '[local link](/other.html)',
    `[web link](${tripwire.url}/page)`,
  ].join('\n\n');
  const model = await driver.model(() => text);
  const { page, electron } = await driver.launchWith(
    { agents: [{ id: 'a', name: '<b>Bold</b>' }] },
    model.url,
  );
  const opened = await electron.evaluateHandle(({ shell }) => {
    const urls: string[] = [];
    shell.openExternal = async (url) => void urls.push(url);
    return urls;
  });
  const address = page.url();

  await send(page, '<u>Go</u>');
  await expect(lastTurn(page)).toHaveAttribute('data-status', 'completed');
  await expect(answer(page)).toContainText('<script>window.ran = true</script>');
  await expect(node(page, 'a')).toContainText('<b>Bold</b>');
  await rows(page, 'answered').click();
  await expect(field(page, 'Detail')).toContainText('onerror');
  await expect(page.locator('main').locator('script, img, iframe, b, u')).toHaveCount(0);
  await expect(answer(page).getByRole('link')).toHaveText(['a chart', 'web link']);

  await answer(page).getByText('script link').click();
  await answer(page).getByText('web link').click();
  await expect.poll(() => opened.jsonValue()).toEqual([`${tripwire.url}/page`]);
  expect(await page.evaluate(() => 'ran' in window)).toBe(false);
  expect(page.url()).toBe(address);
  expect(electron.windows()).toHaveLength(1);
  expect(tripwire.hits).toEqual([]);
  tripwire.close();
});

test('the window runs nothing that it has not been told to trust', async ({ driver }) => {
  const { page, electron, errors } = await driver.launch();

  await test.step('the renderer is sandboxed, and its policy refuses inline script', async () => {
    await expect(button(page, 'Use the starter team')).toBeVisible();
    const preferences = await electron.evaluate(({ BrowserWindow }) =>
      (BrowserWindow.getAllWindows()[0].webContents as any).getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    expect(
      await page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in window)),
    ).toEqual([]);
    expect(await page.evaluate(() => window.muster!.invoke('run.start', { prompt: 7 }))).toMatchObject({
      ok: false,
      problem: { code: 'bad_input' },
    });

    expect(errors).toEqual([]);
    await page.evaluate(() =>
      document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' })),
    );
    expect(await page.evaluate(() => 'ran' in window)).toBe(false);
    await expect.poll(() => errors).toEqual([expect.stringContaining('Content Security Policy')]);
    errors.length = 0;
  });

  await test.step('a team from elsewhere lists what it would use, and calls nothing before it is trusted', async () => {
    const tripwire = await startTripwire();
    const path = await driver.teamFile({
      model: { base_url: tripwire.url },
      mcp_servers: { files: { command: 'some-server', env: { KEY: '${secret:FILES_KEY}' } } },
      agents: [{ id: 'a', skills: ['write_file'] }],
    });
    await openFile(page, path);
    await expect(node(page, 'a')).toContainText('Offline');
    await field(page, 'Message').fill('Hello');
    await button(page, 'Send').click();
    const dialog = page.getByRole('dialog', { name: 'Trust Outside?' });
    for (const text of [tripwire.url, 'write_file', 'some-server', '${secret:FILES_KEY}'])
      await expect(dialog).toContainText(text);
    await shot(page, 'trust');
    await button(page, 'Cancel').click();
    await expect(field(page, 'Message')).toHaveValue('Hello');
    expect(tripwire.hits).toEqual([]);
    tripwire.close();
  });
});
