import { expect, test } from '../kit/app-driver';
import { answer, button, lastTurn, send, shot } from '../kit/app/steps';
import { ask, broken, hang } from '../kit/scripted-model';

test('a run at its limit goes on with Continue, and its warnings stand by the answer', async ({ driver }) => {
  const model = await driver.model(({ agent, results }) => {
    if (agent === 'researcher') return (response) => response.writeHead(400).end('{"error":"no such page"}');
    return results.length > 0 ? 'Here is the report.' : [ask('researcher', 'Find the figures.')];
  });
  const agents = [
    { id: 'lead', name: 'Lead' },
    { id: 'researcher', name: 'Researcher' },
  ];
  const team = { agents, edges: [{ from: 'lead', to: 'researcher' }], limits: { max_rounds: 1 } };
  const { page } = await driver.launchWith(team, model.url);
  await send(page, 'Write the report.');
  await expect(page.locator('.turn .callout')).toContainText('Lead used all 1 of its rounds');
  await shot(page, 'limit');
  await page.locator('.turn').getByRole('button', { name: 'Continue' }).click();
  await expect(answer(page)).toHaveText('Here is the report.');
  await expect(page.locator('.turn .callout')).toHaveText(/^Researcher failed: .*no such page/);
  await shot(page, 'warnings');
});

test('a stopped answer keeps its text, and a retry does not repeat the request', async ({ driver }) => {
  const model = await driver.model((request) => {
    if (model.calls.length === 2) return broken;
    if (request.prompt.includes('had written so far')) return 'Once upon a time there was a fox.';
    return (async function* () {
      yield 'Once upon a';
      yield await hang(request);
    })();
  });
  const { page } = await driver.launchWith({ agents: [{ id: 'teller' }] }, model.url);
  await send(page, 'Tell a story.');
  await expect(answer(page)).toHaveText('Once upon a');
  await button(page, 'Stop').click();
  await button(page, 'Retry').click();
  await expect(lastTurn(page)).toHaveAttribute('data-status', 'failed');
  await button(page, 'Retry').click();
  await expect(page.locator('.answer')).toHaveText(['Once upon a', 'Once upon a time there was a fox.']);
  await expect(page.locator('.bubble')).toHaveText(['Tell a story.']);
  expect(model.calls[2]!.prompt.match(/Tell a story/g)).toHaveLength(1);
  await shot(page, 'retry');
});
