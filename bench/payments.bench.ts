// 50 purchases on a real chain, each with one kill of the buyer or the seller. It fails on a double payment, an answer
// without a payment, a payment without an answer, or a ledger that differs from the chain. SEED picks other kills.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { cliWithTeam } from '../e2e/kit/cli-driver';
import { startAnvil } from '../e2e/kit/payments/anvil';
import { newWallet } from '../e2e/kit/payments/network';
import { buyerTeam, sellerTeam } from '../e2e/kit/payments/teams';
import { ask, calling } from '../e2e/kit/scripted-model';
import { freePorts } from '../e2e/kit/servers/loopback';
import { setEnv } from '../e2e/kit/temporary';
import type { LedgerEntry } from '../src-main/protocol/events/money';

const KILLS = Number(process.env.KILLS ?? 50);

/** A kill comes some time after one of these, each of which lasts until a little after the next. */
const MOMENTS = { asking: 900, verifying: 150, verified: 400, working: 150, settling: 150, settled: 150 };
type Moment = keyof typeof MOMENTS;

const kill = fc.record({
  victim: fc.constantFrom('buyer', 'seller'),
  moment: fc.constantFrom(...(Object.keys(MOMENTS) as Moment[])),
  share: fc.noBias(fc.integer({ min: 0, max: 100 })),
});

test(`${KILLS} random kills`, { timeout: 1_800_000 }, async () => {
  const chain = await startAnvil();
  onTestFinished(() => chain.close());
  let reach = (_moment: Moment) => {};
  chain.facilitator.around = async (name, work) => {
    reach(name === 'verify' ? 'verifying' : 'settling');
    await sleep(50);
    const result = await work();
    reach(name === 'verify' ? 'verified' : 'settled');
    await sleep(50);
    return result;
  };
  const [wallet, payee] = [newWallet(), newWallet().address];
  await chain.setBalance(wallet.address, KILLS);
  setEnv('WALLET', wallet.key);

  const seller = await cliWithTeam(
    async ({ task }) => {
      reach('working');
      await sleep(50);
      return `Certified ${task}`;
    },
    sellerTeam(chain, payee),
  );
  setEnv('OFFICE_KEY', (await seller.muster('a2a', 'add-key', 'team.yaml', 'Acme')).stdout.trim());
  const [port] = await freePorts(1);
  const publish = () => seller.start('a2a', 'publish', 'team.yaml', '--port', String(port));
  let selling = publish();
  const a2a = { url: await selling.shows('stdout', /http\S+/), api_key: '${env:OFFICE_KEY}' };
  const buyer = await cliWithTeam(
    (one) => (reach('asking'), calling([ask('notary', one.task)])(one)),
    buyerTeam(chain, { agents: ['pm', { id: 'notary', a2a }], edges: ['pm>notary'] }),
  );
  await buyer.muster('budget', 'team.yaml', payee, String(KILLS));

  const tally: Record<string, number> = {};
  let answers = 0;
  const seed = Number(process.env.SEED ?? 1);
  for (let round = 0, kills = 0; kills < KILLS; round++) {
    const { victim, moment, share } = fc.sample(kill, { seed: seed * 10_000 + round, numRuns: 1 })[0]!;
    await selling.shows('stdout', /http/);
    const reached = new Promise<void>((resolve) => (reach = (one) => one === moment && resolve()));
    let buying = buyer.start('run', 'team.yaml', `deed-${round}`, '--json');
    await Promise.race([reached.then(() => sleep((MOMENTS[moment] * share) / 100)), buying.ended]);
    // A kill after the buyer has its answer does not count.
    if (buying.output.stdout === '') {
      kills++;
      const killed = victim === 'buyer' ? buying : selling;
      killed.child.kill('SIGKILL');
      await killed.ended;
      if (victim === 'seller') selling = publish();
      else buying = buyer.start('resume', (await buyer.json('runs')).value[0].run_id, '--json');
      tally[`${victim} killed`] = (tally[`${victim} killed`] ?? 0) + 1;
      tally[`after ${moment}`] = (tally[`after ${moment}`] ?? 0) + 1;
    }
    const { stdout, stderr } = await buying.ended;
    const { answer } = JSON.parse(stdout);
    expect(answer, stderr).not.toBeNull();
    if (answer.includes(`Certified deed-${round}`)) answers++;
    else console.log(`No answer after a kill of the ${victim}, ${moment}: ${answer}`);
    expect((await chain.transactions()).length, `${victim}, ${moment}: ${stderr}`).toBe(answers);
    tally.purchases = round + 1;
  }

  await chain.passTime(86_400);
  const transactions = (await chain.transactions()).toSorted();
  for (const side of [buyer, seller]) {
    const entries: LedgerEntry[] = (await side.json('ledger')).value;
    const standing = entries.filter(({ state }) => state !== 'failed');
    expect(standing.map(({ transaction }) => transaction).toSorted()).toEqual(transactions);
  }
  const balances = [await chain.balanceOf(wallet.address), await chain.balanceOf(payee)];
  expect(balances).toEqual([KILLS - answers * 0.25, answers * 0.25]);
  console.log({ ...tally, answers, transfers: transactions.length });
});
