import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Page } from '@playwright/test';
import { expect, test } from '../../kit/app-driver';
import { quit } from '../../kit/app/launch';
import { answer, button, lastTurn, node, rows, send, shot } from '../../kit/app/steps';
import { PAIR } from '../../kit/app/teams';
import { CLI } from '../../kit/paths';
import { isAlive } from '../../kit/processes';
import { ask, gate, hang } from '../../kit/scripted-model';

async function pidOf(page: Page, path: string, id: string): Promise<number> {
  const listed: any = await page.evaluate(
    (team_path) => window.muster!.invoke('registry.list', { team_path }),
    path,
  );
  return listed.value.find(({ agent_id }: any) => agent_id === id).pid;
}

test('a message waits for a stopped agent while the window reloads and the app quits', async ({ driver }) => {
  const model = await driver.model(({ agent, results }) => {
    if (agent === 'worker') return 'Worked.';
    return results.length === 0 ? [ask('worker', 'Work.')] : 'The worker came back.';
  });
  const app = await driver.launchWith(PAIR, model.url);
  const { page } = app;
  await expect(node(page, 'worker')).toContainText('Online');
  const pid = await pidOf(page, app.path, 'worker');
  // Windows cannot suspend a process by a signal, so there the message waits out a restart.
  process.kill(pid, process.platform === 'win32' ? 'SIGKILL' : 'SIGSTOP');

  await send(page, 'Go.');
  await expect(node(page, 'lead')).toContainText('Waiting for worker');
  await page.reload();
  await expect(rows(page, 'asked', 'Work.')).toBeVisible();
  await expect(node(page, 'worker')).toContainText('Waiting to start');
  await quit(app);
  await expect.poll(() => isAlive(pid)).toBe(false);

  const { page: again } = await driver.launch(model.url);
  await expect(button(again, 'Resume')).toBeVisible();
  await shot(again, 'interrupted');
  await button(again, 'Resume').click();
  await expect(answer(again)).toHaveText('The worker came back.');
});

test('a run outlasts a reload and the death of its agent, and one from the CLI appears', async ({
  driver,
}) => {
  const [rest, reply] = [gate(), gate()];
  async function* halting() {
    yield 'Before, ';
    await rest.opened;
    yield 'and after.';
  }
  const back = {
    message: { role: 'assistant', thinking: 'Let me see.', content: 'Back again.' },
    done: true,
  };
  const model = await driver.model((call) => {
    if (model.calls.length === 1) return halting();
    if (model.calls.length === 2) return hang(call);
    if (model.calls.length === 3) return (response) => response.end(`${JSON.stringify(back)}\n`);
    return reply.opened.then(() => 'Seen from both.');
  });
  const { page, path } = await driver.launchWith(PAIR, model.url);

  await test.step('an answer goes on streaming across a reload', async () => {
    await send(page, 'Go.');
    await expect(answer(page)).toHaveText('Before,');
    await page.reload();
    await expect(answer(page)).toHaveText('Before,');
    rest.open();
    await expect(answer(page)).toHaveText('Before, and after.');
  });

  await test.step('an agent that dies is seen to come back, with its thinking folded and its log at hand', async () => {
    await button(page, 'New chat').click();
    await send(page, 'Go.');
    await expect.poll(() => model.calls.length).toBe(2);
    process.kill(await pidOf(page, path, 'lead'), 'SIGKILL');
    await expect(answer(page)).toHaveText('Back again.');
    await expect(rows(page, 'lead', 'died')).toBeVisible();
    await expect(lastTurn(page).getByText('Let me see.')).toBeHidden();
    await lastTurn(page).getByText('Thinking').click();
    await expect(lastTurn(page).getByText('Let me see.')).toBeVisible();

    await button(page, 'Hide panel').click();
    await expect(rows(page).first()).not.toBeInViewport();
    await node(page, 'lead').click();
    await page.getByText('Appearance').click();
    await page.getByText('Log', { exact: true }).click();
    await expect(page.getByRole('log')).toContainText('SIGKILL');
    await page.getByRole('log').scrollIntoViewIfNeeded();
    await shot(page, 'log');
    await button(page, 'Show trace').click();
    await expect(rows(page, 'lead', 'died')).toBeInViewport();
  });

  await test.step('a run that the CLI starts appears live', async () => {
    await button(page, 'New chat').click();
    const env = { ...process.env, MUSTER_HOME: driver.home, OLLAMA_HOST: model.url };
    const cli = promisify(execFile)(process.execPath, [CLI, 'run', path, 'From the terminal.'], { env });
    await expect(lastTurn(page)).toContainText('From the terminal.');
    await expect(node(page, 'lead')).toContainText('Waiting for the server');
    reply.open();
    await expect(answer(page)).toHaveText('Seen from both.');
    expect((await cli).stdout).toContain('Seen from both.');
  });
});
