import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decisionsOf } from '../../../src-main/hosts/mcp/shapes';
import { message } from '../../kit/clients/a2a';
import { addTeam, startTeam } from '../../kit/engine-driver';
import { ledgerOf, market, responsesIn, statesOf } from '../../kit/payments/market';
import { coins, newWallet } from '../../kit/payments/network';
import { officialBuyer, paymentOf } from '../../kit/payments/official-buyer';
import { buyerTeam } from '../../kit/payments/teams';
import { runCheck } from '../../kit/run-check';
import { ask, broken, call, calling, gate, hang } from '../../kit/scripted-model';
import { setEnv } from '../../kit/temporary';

test('a team finds, pays and uses the agent of another, and pays for nothing else', async () => {
  const { chain, wallet, payee, seller, url, key } = await market(({ task }) =>
    task === 'Fail' ? broken : `Certified: ${task}`,
  );
  setEnv('OFFICE_KEY', key);
  const sketch = buyerTeam(chain, {
    agents: [{ id: 'pm', abilities: ['other_teams'], skills: ['read_document'] }],
    partners: { office: { url, api_key: '${env:OFFICE_KEY}' } },
  });
  const first = [call('search_for_agents', { capability_name: 'certify' }), ask('notary@office', 'Deed')];
  const buyer = await startTeam(
    sketch,
    (one) => {
      if (one.task === 'Find') return calling(first, [call('read_document', { path: 'note.txt' })])(one);
      return calling(one.task.split(' ').map((task) => ask('notary@office', task)))(one);
    },
    { files: { 'work/note.txt': `The key is ${wallet.key.slice(2).toUpperCase()}.` } },
  );
  const { api, path: team_path } = buyer;
  const respond = async (decision: 'allow-once' | 'allow-always' | 'deny') =>
    api.call('approval.respond', { approval_id: (await buyer.approvals(1))[0]!.approval_id, decision });

  // Neither the allow-list nor the free mode covers it, and the seller's model waits.
  const run_id = await buyer.start('Find', { allow: ['*'], mode: 'free' });
  const [approval] = await buyer.approvals(1);
  const { network, asset } = chain.settings;
  const terms = { ...coins(0.25), network, asset, payment_address: payee, payer_address: wallet.address };
  expect(approval!.payment).toMatchObject(terms);
  for (const fact of ['0.25 TEST', network, asset, payee]) expect(approval!.preview.body).toContain(fact);
  expect(decisionsOf(approval!)).toEqual(['deny']);
  await expect(respond('allow-always')).rejects.toThrow('allow-once, deny');
  await api.call('run.set_mode', { run_id, mode: 'free' });
  expect([seller.model.calls, await seller.api.call('run.list', {})]).toEqual([[], []]);
  const environment = `/proc/${await buyer.pidOf('pm')}/environ`;
  if (existsSync(environment)) expect(readFileSync(environment, 'utf8')).not.toContain(wallet.key);

  await respond('allow-once');
  const bought = await buyer.finish(run_id);
  const [found, certified, read] = JSON.parse(bought.answer!);
  expect(found.agents).toMatchObject([{ agent_id: 'notary@office', price: coins(0.25) }]);
  expect(certified.response).toBe('Certified: Deed');
  expect([await chain.balanceOf(wallet.address), await chain.balanceOf(payee)]).toEqual([9.75, 0.25]);
  const [transaction] = await chain.transactions();
  const [sold] = await seller.api.call('run.list', {});
  const paid = { ...terms, state: 'paid', transaction, reference: sold!.run_id };
  expect(await ledgerOf(buyer)).toMatchObject([{ ...paid, side: 'buyer', run_id }]);
  expect(await ledgerOf(seller)).toMatchObject([{ ...paid, side: 'seller', payer: 'Acme' }]);
  for (const events of [bought.events, await seller.events(sold!.run_id)])
    expect(events.flatMap((event) => (event.type === 'payment_changed' ? event.charge.state : []))).toEqual([
      'pending',
      'paid',
    ]);

  // The key is hidden even where a skill comes across it.
  expect(JSON.stringify(read)).toContain('The key is [secret]');
  const stored = readdirSync(buyer.home)
    .filter((name) => name.startsWith('journal.sqlite'))
    .map((name) => readFileSync(join(buyer.home, name), 'latin1'));
  expect([...stored, ...buyer.model.calls.map(({ prompt }) => prompt)].join().toLowerCase()).not.toContain(
    wallet.key.slice(2),
  );

  const denied = await buyer.start('Deed');
  await respond('deny');
  expect(responsesIn(await buyer.finish(denied))[0]).toContain('did not allow the payment');

  // A budget pays unasked, but not for a fork, a check or a chat that is read only.
  await api.call('payments.set_budget', { team_path, payment_address: payee.toLowerCase(), amount: 1.25 });
  const forkAt = async (seq: number) =>
    JSON.parse((await buyer.finish((await api.call('run.fork', { run_id, seq })).run_id)).answer!)[1]
      .response;
  expect(await forkAt(1)).toContain('A fork never pays');
  expect(await forkAt(bought.events.find(({ type }) => type === 'payment_changed')!.seq)).toBe(
    'Certified: Deed',
  );
  const check = { input: 'Deed', expect: { contains: ['A check or a trial never pays'] } };
  await api.call('check.add', { team_path, check: { version: 1, name: 'Deed', ...check } });
  const [{ id }] = (await api.call('check.list', { team_path })) as [any];
  expect(await runCheck(api, { team_path, id, allow: ['*'] })).toMatchObject({ verdict: 'passed' });
  expect(responsesIn(await buyer.run('Deed', { mode: 'read_only' }))[0]).toContain('read only');
  expect(await statesOf(buyer)).toEqual(['paid']);

  // A task that fails is not settled. Of five side by side, the limit has room for four.
  expect(responsesIn(await buyer.run('Fail'))[0]).toContain('failed');
  const responses = responsesIn(await buyer.run('A B C D E'));
  expect(responses.filter((text) => text.startsWith('Certified'))).toHaveLength(4);
  expect(responses.join()).toContain('has taken on 1.00 TEST of its limit of 1.00 TEST');
  expect(await chain.balanceOf(payee)).toBe(1.25);
  for (const host of [buyer, seller])
    expect(await statesOf(host)).toEqual(['paid', 'failed', ...Array(4).fill('paid')]);

  // The failed task's signature takes up the last of the budget, until it has expired.
  const beyond = await buyer.start('Deed');
  await buyer.approvals(1);
  await api.call('run.stop', { run_id: beyond });
  await chain.passTime(86_400);
  await api.call('payments.reconcile', {});
  expect(await api.call('payments.budgets', { team_path })).toMatchObject([{ amount: 1.25, spent: 1 }]);
  expect(await api.call('payments.status', { team_path })).toMatchObject({
    wallet: { address: wallet.address, balance: 8.75 },
    problems: [],
  });
});

test('a seller works only for a good payment, and gives its answer only once that is settled', async () => {
  const working = gate();
  const { chain, wallet, payee, seller, url, key } = await market(async (one) =>
    one.task === 'Hang' ? hang(one) : (await working.opened, 'The answer'),
  );
  const buyer = officialBuyer(url, key, wallet.account, chain.settings.asset);
  const card = await (await fetch(`${url}/.well-known/agent-card.json`)).text();
  expect(card).toContain('https://github.com/google-a2a/a2a-x402/v0.1');
  const outcomeOf = (task: any) => [
    task.status.state,
    paymentOf(task)['x402.payment.error'] ?? paymentOf(task)['x402.payment.status'],
  ];
  const refusalOf = async (payloadFor: (task: any) => unknown) => {
    const task = await buyer.ask('Deed');
    const [state, reason] = outcomeOf(await buyer.submit(task, await payloadFor(task)));
    expect(state).toBe('TASK_STATE_FAILED');
    return reason;
  };

  const task = await buyer.ask('Deed');
  expect(outcomeOf(task)).toEqual(['TASK_STATE_INPUT_REQUIRED', 'payment-required']);
  expect(outcomeOf(await buyer.rpc('SendMessage', message('Please?', { taskId: task.id })))).toEqual(
    outcomeOf(task),
  );
  const other = await seller.api.call('a2a.add_key', { team_path: seller.path, name: 'Other' });
  const stranger = officialBuyer(url, other.key, newWallet().account, chain.settings.asset);
  await expect(stranger.submit(task, await stranger.sign(task))).rejects.toThrow('no such task');

  expect(await refusalOf(() => 'nonsense')).toBe('invalid_payload');
  expect(await refusalOf((one) => buyer.sign(one, { amount: '1' }))).toContain('value_mismatch');
  expect(await refusalOf((one) => buyer.sign(one, { payTo: wallet.address }))).toContain(
    'recipient_mismatch',
  );
  for (const maxTimeoutSeconds of [30, 1e9])
    expect(await refusalOf((one) => buyer.sign(one, { maxTimeoutSeconds }))).toContain('valid_before');
  expect(await refusalOf((one) => buyer.sign(one, { extra: { name: 'Other', version: '1' } }))).toBe(
    'invalid_signature',
  );
  expect(await refusalOf((one) => stranger.sign(one))).toBe('insufficient_funds');
  const declining = {
    taskId: (await buyer.ask('Deed')).id,
    metadata: { 'x402.payment.status': 'payment-rejected' },
  };
  expect(outcomeOf(await buyer.rpc('SendMessage', message('No', declining)))).toEqual([
    'TASK_STATE_FAILED',
    'payment-rejected',
  ]);
  expect([seller.model.calls, await ledgerOf(seller)]).toEqual([[], []]);

  // One signature buys one task. This payer then empties the wallet, and gets no answer.
  const payload = await buyer.sign(task);
  expect(outcomeOf(await buyer.submit(task, payload, true))).toEqual([
    'TASK_STATE_WORKING',
    'payment-verified',
  ]);
  expect(await refusalOf(() => payload)).toBe('duplicate_nonce');
  await chain.setBalance(wallet.address, 0);
  working.open();
  const unpaid = await buyer.submit(task, payload);
  expect(outcomeOf(unpaid)).toEqual(['TASK_STATE_FAILED', 'payment-failed']);
  expect(JSON.stringify([unpaid, await buyer.rpc('ListTasks', { includeArtifacts: true })])).not.toContain(
    'The answer',
  );
  await chain.setBalance(wallet.address, 1);

  const hanging = await buyer.ask('Hang');
  await buyer.submit(hanging, await buyer.sign(hanging), true);
  expect((await buyer.rpc('CancelTask', { id: hanging.id })).status.state).toBe('TASK_STATE_CANCELED');

  // The facilitator's first answer is lost before the transfer, and its second after it.
  let tries = 0;
  chain.facilitator.around = async (name, work) => {
    if (name === 'verify') return work();
    if (++tries > 1) await work();
    throw new Error('The connection is cut.');
  };
  const last = await buyer.ask('Deed');
  const done = await buyer.submit(last, await buyer.sign(last));
  const transactions = await chain.transactions();
  expect(done.artifacts[0].parts[0].text).toBe('The answer');
  expect(paymentOf(done)['x402.payment.receipts']).toMatchObject([
    { success: true, transaction: transactions[0] },
  ]);
  expect([tries, await chain.balanceOf(payee), await statesOf(seller)]).toEqual([
    2,
    0.25,
    ['failed', 'failed', 'paid'],
  ]);
});

test("between the user's own teams, an end of the host in mid-settlement leaves one payment", async () => {
  const {
    chain,
    payee,
    seller: host,
  } = await market((one) =>
    one.agent === 'notary' ? 'Certified' : calling([ask('notary@Office', 'Deed')])(one),
  );
  const team_path = await addTeam(host, 'deals.team.json', buyerTeam(chain));
  await host.api.call('payments.set_budget', { team_path, payment_address: payee, amount: 1 });
  const settled = gate();
  chain.facilitator.around = async (name, work) => {
    const result = await work();
    if (name === 'verify') return result;
    await host.engine.close();
    settled.open();
    return result;
  };
  const run_id = await host.start('Go', { team_path });
  await settled.opened;

  const next = await host.openHost();
  await next.api.call('run.resume', { run_id });
  expect(responsesIn(await next.finish(run_id))).toEqual(['Certified']);
  const [transaction, second] = await chain.transactions();
  expect(second).toBeUndefined();
  expect(await ledgerOf(next)).toMatchObject([
    { side: 'seller', state: 'paid', transaction, payer: 'Deals' },
    { side: 'buyer', state: 'paid', transaction, payee: 'notary@Office' },
  ]);
  expect(host.callsOf('notary')).toHaveLength(1);
});

test('a team that pays for its caller asks the user there, and pays nothing for a check', async () => {
  const {
    chain,
    wallet,
    payee,
    seller: host,
  } = await market((one) =>
    one.agent === 'notary'
      ? 'Certified'
      : calling([ask(one.agent === 'pm' ? 'notary@Office' : 'pm@Deals', 'Deed')])(one),
  );
  const paying = await addTeam(host, 'deals.team.json', buyerTeam(chain));
  const team_path = await addTeam(host, 'front.team.json', {
    agents: [{ id: 'front', abilities: ['other_teams'] }],
  });
  const run_id = await host.start('Go', { team_path, allow: ['*'] });
  const relayed = (await host.approvals(1))[0]!;
  expect(relayed.run_id).toBe(run_id);
  expect(relayed.payment).toMatchObject({ team_path: paying, ...coins(0.25) });
  await host.api.call('payments.set_budget', { team_path: paying, payment_address: payee, amount: 1 });
  await host.api.call('approval.respond', { approval_id: relayed.approval_id, decision: 'allow-once' });
  expect((await host.finish(run_id)).answer).toContain('Certified');

  const check = { version: 1 as const, name: 'Go', input: 'Go', expect: { contains: ['never pays'] } };
  await host.api.call('check.add', { team_path, check });
  const [entry] = await host.api.call('check.list', { team_path });
  expect(await runCheck(host.api, { team_path, id: entry!.id })).toMatchObject({ verdict: 'passed' });
  expect(await chain.balanceOf(payee)).toBe(0.25);

  const { base64 } = await host.api.call('exchange.export', { path: paying, format: 'yaml' });
  const exported = Buffer.from(base64, 'base64').toString();
  for (const kept of ['${env:WALLET}', chain.settings.asset, chain.settings.rpc])
    expect(exported).toContain(kept);
  expect(exported).not.toContain(wallet.key.slice(2));
});
