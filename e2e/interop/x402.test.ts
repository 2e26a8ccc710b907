// Muster's command line against the official x402 packages, on a real chain.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';
import { startAnvil } from '../kit/payments/anvil';
import { type TestNetwork, coins, newWallet } from '../kit/payments/network';
import { officialBuyer, paymentOf } from '../kit/payments/official-buyer';
import { buyerTeam, sellerTeam } from '../kit/payments/teams';
import { ask, calling } from '../kit/scripted-model';
import { setEnv } from '../kit/temporary';
import { officialSeller } from './x402-seller';

let chain: TestNetwork;
beforeAll(async () => void (chain = await startAnvil()));
afterAll(() => chain?.close());

test('the official client pays a published team', async () => {
  const [wallet, payee] = [newWallet(), newWallet().address];
  await chain.setBalance(wallet.address, 1);
  const cli = await cliWithTeam(() => 'Certified.', sellerTeam(chain, payee));
  const key = (await cli.muster('a2a', 'add-key', 'team.yaml', 'Acme')).stdout.trim();
  const published = cli.start('a2a', 'publish', 'team.yaml', '--port', '0');
  const url = await published.shows('stdout', /http\S+/);
  expect((await cli.muster('a2a', 'card', url)).stdout).toContain('0.25 TEST, by x402 on eip155:31337');

  const buyer = officialBuyer(url, key, wallet.account, chain.settings.asset);
  const task = await buyer.ask('Certify the deed.');
  expect(cli.model.calls).toEqual([]);
  const done = await buyer.submit(task, await buyer.sign(task));
  const transaction = (await chain.transactions()).at(-1);
  expect(done.artifacts[0].parts[0].text).toBe('Certified.');
  expect(paymentOf(done)['x402.payment.receipts']).toMatchObject([{ success: true, transaction }]);
  expect([await chain.balanceOf(wallet.address), await chain.balanceOf(payee)]).toEqual([0.75, 0.25]);
  await published.shows('stderr', /Received 0.25 TEST from Acme/);
  expect(published.output.stderr).not.toContain('Warning');
  expect((await cli.muster('ledger')).stdout).toMatch(
    new RegExp(`Received +0.25 TEST +Acme.*${transaction}`),
  );
});

test('a team pays the official server, and believes only the chain', async () => {
  const [wallet, payee] = [newWallet(), newWallet().address];
  await chain.setBalance(wallet.address, 1);
  setEnv('WALLET', wallet.key);
  const seller = await officialSeller(chain, payee);
  onTestFinished(() => seller.close());
  const a2a = { url: seller.url };
  const cli = await cliWithTeam(
    (one) => calling([ask(one.task.split(':')[0]!, one.task.split(':')[1]!)])(one),
    buyerTeam(chain, {
      agents: ['pm', { id: 'any', a2a }, { id: 'agreed', a2a, price: coins(0.1) }],
      edges: ['pm>any', 'pm>agreed'],
    }),
  );
  const answerTo = async (prompt: string) => (await cli.json('run', 'team.yaml', prompt)).value.answer;

  const waiting = await cli.muster('run', 'team.yaml', 'any:300000', '--allow', '*');
  expect(waiting.stderr).toMatch(new RegExp(`Amount: 0.30 TEST[^]*${payee}`));
  const [{ approval_id, run_id }] = (await cli.json('approvals')).value;
  await cli.muster('approve', approval_id, 'allow-once');
  const resumed = await cli.muster('resume', run_id);
  expect(resumed.stdout).toContain('Translated.');
  expect(resumed.stderr).toContain('Paid: 0.30 TEST');

  expect((await cli.muster('budget', 'team.yaml', payee, '5')).stderr).toContain('5.00 TEST in all');
  expect(await answerTo('agreed:100001')).toContain('asks for 0.100001 TEST, and advertised 0.10 TEST');
  expect(await answerTo('any:1000001')).toContain('of its limit of 1.00 TEST');
  expect(await answerTo('any:900000')).toContain('the wallet holds 0.70 TEST');
  expect(await answerTo('agreed:100000 lie')).toContain('No luck.');

  const [second, first] = (await chain.transactions()).toReversed();
  expect((await cli.json('ledger')).value).toMatchObject([
    { state: 'paid', amount: 0.1, transaction: second },
    { state: 'paid', amount: 0.3, transaction: first },
  ]);
  expect(await chain.balanceOf(payee)).toBe(0.4);
  expect((await cli.muster('payments', 'team.yaml')).stdout).toMatch(
    /holds 0.60 TEST[^]*0.10 TEST used of 5.00 TEST/,
  );
});
