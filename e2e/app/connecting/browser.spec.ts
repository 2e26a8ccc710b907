import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from '../../kit/app-driver';
import { answer, node, openFile, send, trust } from '../../kit/app/steps';
import { CLI } from '../../kit/paths';

test('in a browser, a team is imported and run, and a lost connection is shown and mended', async ({
  driver,
}) => {
  const model = await driver.model(({ task }) => `Heard: ${task}`);
  const env = { ...process.env, MUSTER_HOME: driver.home, OLLAMA_HOST: model.url };
  const server = spawn(process.execPath, [CLI, 'serve', '--port', '0'], { env });
  const ended = once(server, 'exit');
  try {
    const app = await driver.browse(server);
    const { page } = app;
    await expect(page.getByRole('heading', { name: 'Build your team' })).toBeVisible();
    await page.addInitScript(() => {
      window.WebSocket = class extends WebSocket {
        constructor(address: string) {
          super(address);
          Object.assign(window, { socket: this });
        }
      };
    });
    await page.reload();

    await openFile(page, await driver.teamFile({ agents: [{ id: 'solo' }] }));
    await trust(page);
    await expect(node(page, 'solo')).toContainText('Online');
    await send(page, 'One');
    await expect(answer(page)).toHaveText('Heard: One');

    // The banner may be gone before a poll would see it.
    const shown = await page.evaluate(
      () =>
        new Promise((resolve) => {
          new MutationObserver(
            () => document.body.innerText.includes('Reconnecting') && resolve(true),
          ).observe(document.body, { childList: true, subtree: true });
          (window as any).socket.close();
        }),
    );
    expect(shown).toBe(true);
    await expect(page.getByText('Reconnecting')).toBeHidden();
    await send(page, 'Two');
    await expect(answer(page)).toHaveText('Heard: Two');
    await app.electron.close();
  } finally {
    server.kill();
    await ended;
  }
});
