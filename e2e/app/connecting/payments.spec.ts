import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { expect, test } from '../../kit/app-driver';
import {
  answer,
  button,
  command,
  field,
  lastTurn,
  node,
  openFile,
  rows,
  send,
  shot,
  trust,
} from '../../kit/app/steps';
import { type TestNetwork, newWallet } from '../../kit/payments/network';
import { startScriptedChain } from '../../kit/payments/scripted-chain';
import { buyerTeam, sellerTeam } from '../../kit/payments/teams';
import { ask, broken } from '../../kit/scripted-model';
import { teamFrom } from '../../kit/team-builder';

let chain: TestNetwork;
test.beforeAll(async () => void (chain = await startScriptedChain()));
test.afterAll(() => chain.close());

test('a team is given a wallet, pays once when asked and then from a budget, and the ledger has it all', async ({
  driver,
}) => {
  const [wallet, payee] = [newWallet(), newWallet().address];
  await chain.setBalance(wallet.address, 10);
  const model = await driver.model(({ agent, task, results }) => {
    if (agent === 'notary') return task.includes('forgery') ? broken : 'Certified.';
    return results[0] ? JSON.parse(results[0]).response : [ask('notary', task)];
  });
  const { page, electron } = await driver.launchWith(sellerTeam(chain, payee), model.url);
  await electron.evaluate((_, key) => void (process.env.WALLET = key), wallet.key);
  const card = page.getByRole('region', { name: /^Approval: Pay/ });

  await test.step('the price is shown where the agent is found, and the wallet is set and checked', async () => {
    const path = join(driver.folder, 'deals.team.yaml');
    const agents = [
      { id: 'pm', name: 'Manager' },
      { id: 'notary', name: 'Notary', stands_for: 'notary@Office' },
    ];
    await writeFile(
      path,
      stringify(teamFrom(buyerTeam(chain, { payments: undefined, agents, edges: ['pm>notary'] }))),
    );
    await openFile(page, path);
    await trust(page);
    await node(page, 'notary').click();
    await expect(page.getByRole('region', { name: 'About Notary' })).toContainText(/0.25 TEST a task.*x402/);
    await shot(page, 'payments-found');
    await command(page, 'Set up payments');
    await field(page, 'Wallet').fill(wallet.key);
    await expect(page.getByText('never the key itself')).toBeVisible();
    await field(page, 'Wallet').fill('${env:WALLET}');
    await field(page, 'Network').fill(chain.settings.network);
    await field(page, 'Asset').fill(chain.settings.asset);
    await field(page, 'Node').fill(chain.settings.rpc);
    await button(page, 'Check the payment settings').click();
    await expect(page.getByText('The wallet holds 10.00 TEST')).toBeVisible();
  });

  await test.step('a payment is asked about', async () => {
    await send(page, 'Certify the deed.');
    for (const fact of ['0.25 TEST', payee, chain.settings.asset, chain.settings.network])
      await expect(card).toContainText(fact);
    await shot(page, 'payments-approval');
    await button(page, 'Pay 0.25 TEST').click();
    await expect(answer(page)).toHaveText('Certified.');
    await expect(lastTurn(page)).toContainText('Paid 0.25 TEST to Notary.');
    await expect(lastTurn(page)).not.toContainText('No versions');
    await expect(page.getByText('The wallet holds 9.75 TEST')).toBeVisible();
    await expect(rows(page, 'Payment', (await chain.transactions())[0]!)).toHaveCount(1);
  });

  await test.step('a budget covers the next ones', async () => {
    await send(page, 'Certify the will.');
    await button(page, 'Set a budget…').click();
    await field(page, 'Budget in TEST').fill('2');
    await shot(page, 'payments-budget');
    await button(page, 'Set the budget and pay').click();
    await expect(answer(page)).toHaveText('Certified.');
    await send(page, 'Certify the forgery.');
    await expect(lastTurn(page)).toContainText('The payment of 0.25 TEST to Notary was not made.');
    await expect(lastTurn(page)).toHaveAttribute('aria-busy', 'false');
    await page.getByText('Budget: 0.50 TEST used of 2.00 TEST').scrollIntoViewIfNeeded();
    await shot(page, 'payments-run');
    await button(page, `End the budget for ${payee}`).click();
    await expect(page.getByText('Budget:')).toBeHidden();
  });

  await button(page, 'Show the payments').click();
  const ledger = page.getByRole('dialog');
  for (const text of ['Paid: 0.50 TEST', 'Received: 0.50 TEST', 'Failed', ...(await chain.transactions())])
    await expect(ledger).toContainText(text);
  await shot(page, 'payments-ledger');
  expect(await chain.balanceOf(payee)).toBe(0.5);
});
