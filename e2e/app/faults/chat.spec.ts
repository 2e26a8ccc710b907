import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../../kit/app-driver';
import { answer, button, chat, field, lastTurn, rows, send, shot, showLayout } from '../../kit/app/steps';
import { listen } from '../../kit/servers/loopback';
import { ask, call, gate, hang, startModel } from '../../kit/scripted-model';

const FLAWS = ['typos', 'errors', 'mistakes', 'slips', 'faults', 'flaws', 'gaps'];

test('a server that stops, hangs or stalls is named, and the chat goes on', async ({ driver }) => {
  const first = await startModel(() => '<tool_response>Hello.</tool_response>');
  const { page } = await driver.launchWith({ agents: ['solo'] }, first.url);
  await expect(button(page, 'Model: scripted')).toBeVisible();
  await send(page, 'Hi');
  await expect(answer(page)).toHaveText('Hello.');

  await test.step('Ollama has stopped', async () => {
    await first.close();
    await send(page, 'Still there?');
    await expect(chat(page).getByText('Ollama has stopped.')).toBeVisible();
    await expect(lastTurn(page)).toHaveAttribute('data-status', 'failed');
    await expect(field(page, 'Model set-up')).toBeHidden();
    await shot(page, 'ollama-stopped');
  });

  await test.step('it accepts, and never answers', async () => {
    const mute = await listen(() => {}, first.port);
    await button(page, 'New chat').click();
    await send(page, 'And now?');
    await button(page, 'Stop').click();
    await expect(lastTurn(page)).toContainText('This run was stopped.');
    await mute.close();
  });

  await test.step('it is back, and a reply stalls', async () => {
    let stalls = 1;
    await driver.model(
      (request) =>
        stalls-- > 0
          ? (async function* () {
              yield 'Half of';
              await hang(request);
            })()
          : 'All of it.',
      { port: first.port },
    );
    await expect(chat(page).getByText('Ollama has stopped.')).toBeHidden();
    await send(page, 'Write.');
    await expect(answer(page)).toHaveText('Half of');
    await showLayout(page, 'Work');
    await expect(field(page, 'Recent').getByRole('listitem').first()).toContainText('Running');
    await page.clock.setSystemTime(Date.now() + 25_000);
    await expect(lastTurn(page).getByRole('timer')).toHaveText(/Nothing for \d\d s/);
    await shot(page, 'stalled');
    await button(page, 'Retry').click();
    await expect(answer(page)).toHaveText('All of it.');
  });
});

test('what the user adds or changes in mid-run is said, and a loop, a handoff and a crash are diagnosed', async ({
  driver,
}) => {
  const [corrected, killed] = [gate(), gate()];
  let failures = 3;
  const model = await driver.model(async (request) => {
    const { agent, task, results, prompt } = request;
    if (task === 'Which colour?') return prompt.includes('Make it blue') ? 'Blue.' : 'Red.';
    if (task === 'Paint it red') return corrected.opened.then(() => 'Painted.');
    if (task === 'Edit')
      return results.length > 0
        ? 'Edited.'
        : [call('edit_file', { path: 'a.txt', old_text: 'one', new_text: 'two' })];
    if (task === 'Flaky')
      return failures-- > 0 ? (response) => response.writeHead(500).end('{"error":"Down."}') : 'Through.';
    if (task === 'Slowly') return killed.opened.then(() => 'At last.');
    if (agent !== 'lead') return `Reply ${model.calls.length}`;
    if (task === 'A refund') return [call('handoff', { target_agent_id: 'tech' })];
    return [ask('checker', `Check the whole quarterly report for ${FLAWS[results.length]}`)];
  });
  const team = {
    workspace: './work',
    limits: { max_rounds: 6 },
    agents: [
      { id: 'lead', skills: ['edit_file'] },
      'checker',
      ...['tech', 'billing'].map((id) => ({ id, description: id })),
    ],
    edges: ['lead>checker', 'lead>tech:handoff', 'lead>billing:handoff'],
  };
  const file = join(driver.folder, 'work', 'a.txt');
  await mkdir(join(driver.folder, 'work'));
  const app = await driver.launchWith(team, model.url);
  let { page } = app;
  const findings = () => field(page, 'Findings');

  await test.step('a correction reaches the next turn, and a search does not hide that turn', async () => {
    await send(page, 'Paint it red');
    await expect.poll(() => model.calls.length).toBe(1);
    await send(page, 'Make it blue');
    corrected.open();
    await expect(lastTurn(page)).toHaveAttribute('data-status', 'completed');
    await field(page, 'Search the timeline').fill('Painted');
    await send(page, 'Which colour?');
    await expect(answer(page)).toHaveText('Blue.');
    await expect(rows(page, 'Which colour?')).toBeAttached();
  });

  await test.step('a change whose file has changed is asked about again, with the reason', async () => {
    await writeFile(file, 'one\n');
    await send(page, 'Edit');
    await expect(button(page, 'Allow once')).toBeVisible();
    await writeFile(file, 'zero\none\n');
    await button(page, 'Allow once').click();
    await expect(lastTurn(page)).toContainText('You are asked again because a file changed');
    await button(page, 'Allow once').click();
    await expect(answer(page)).toHaveText('Edited.');
    expect(await readFile(file, 'utf8')).toBe('zero\ntwo\n');
  });

  await test.step('a loop in other words, and where a request was handed', async () => {
    await send(page, 'Loop');
    await expect(button(page, 'Continue')).toBeVisible();
    await expect(lastTurn(page)).not.toContainText('max_rounds');
    await page.getByRole('radio', { name: 'Diagnosis' }).click();
    await expect(findings()).toContainText(/a loop: lead sent checker nearly the same request \d times/);
    await send(page, 'A refund');
    await expect(findings()).toContainText('lead handed the request to tech, and not to billing.');
    await expect(findings()).not.toContainText('Nobody asked billing');
  });

  await test.step('the waits after a 500 are called retries, and each try is counted', async () => {
    await send(page, 'Flaky');
    await expect(answer(page)).toHaveText('Through.');
    await expect(findings()).toContainText('3 model calls by lead had to be made again.');
    await expect(field(page, 'Where the time went')).toContainText('retrying failed model calls');
    await expect(page.locator('.trace-status')).toContainText(/4 model calls.*3 of them retried/);
  });

  await test.step('a crash', async () => {
    await send(page, 'Slowly');
    await expect.poll(() => model.calls.at(-1)!.task).toBe('Slowly');
    app.electron.process().kill('SIGKILL');
    await app.electron.waitForEvent('close');
    killed.open();
    ({ page } = await driver.launch(model.url));
    await button(page, 'Resume').click();
    await expect(answer(page)).toHaveText('At last.');
    await expect(rows(page, 'resumed', 'Muster had crashed or been closed')).toBeAttached();
    await page.getByRole('radio', { name: 'Diagnosis' }).click();
    await expect(findings()).toContainText('Muster crashed or was closed 1 time in mid-run');
    await page.getByRole('radio', { name: 'Waterfall' }).click();
    await expect(page.getByTitle(/^Muster was not running: \d.* s$/)).toHaveCount(2);
  });
});
