import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { probeSandbox } from '../../../src-main/skills/sandbox/shell';
import { cliWithTeam } from '../../kit/cli-driver';
import { addTeam, startTeam } from '../../kit/engine-driver';
import { ledgerOf, market, responsesIn, statesOf } from '../../kit/payments/market';
import { coins, newWallet } from '../../kit/payments/network';
import { officialBuyer } from '../../kit/payments/official-buyer';
import { startScriptedChain } from '../../kit/payments/scripted-chain';
import { buyerTeam } from '../../kit/payments/teams';
import { ask, call, calling, gate, hang } from '../../kit/scripted-model';
import { setEnv } from '../../kit/temporary';

test('a batch cannot allow a payment, and one that is made after its buyer has left is in both ledgers', async () => {
  const { chain, payee, seller, url, key } = await market(() => 'Certified');
  setEnv('OFFICE_KEY', key);
  const a2a = { url, api_key: '${env:OFFICE_KEY}' };
  const buyer = await startTeam(
    buyerTeam(chain, {
      agents: ['pm', { id: 'notary', a2a }, { id: 'cheap', a2a, price: coins(0.1) }],
      edges: ['pm>notary', 'pm>cheap'],
    }),
    (one) => calling([ask(one.task.includes('cheap') ? 'cheap' : 'notary', 'Deed')])(one),
    { files: { 'rows.csv': 'text\nDeed\n' } },
  );
  const { api, path: team_path } = buyer;

  const at = (name: string) => join(dirname(team_path), name);
  const plan = { team_path, source: at('rows.csv'), out: at('out.jsonl'), prompt: '{text}' };
  const { batch_id } = (await api.call('batch.open', plan)).batch;
  await api.call('batch.run', { batch_id, allow: ['*'] });
  const { approval_id } = (await buyer.approvals(1))[0]!;
  await expect(api.call('batch.allow', { batch_id, approval_id })).rejects.toThrow('each time');
  expect(await ledgerOf(buyer)).toEqual([]);
  await api.call('approval.respond', { approval_id, decision: 'deny' });
  await expect.poll(async () => (await api.call('batch.get', { batch_id })).state).toBe('idle');

  await api.call('payments.set_budget', { team_path, payment_address: payee, amount: 1 });
  expect(responsesIn(await buyer.run('cheap'))[0]).toContain(
    '0.25 TEST, and the price on its node is 0.10 TEST',
  );

  // The seller ends as it first tries to settle. The buyer gives up, and the seller's next host collects.
  const gone = gate();
  chain.facilitator.around = async (name, work) => {
    if (name === 'verify') return work();
    await seller.engine.close();
    chain.facilitator.around = (_, later) => later();
    gone.open();
    throw new Error('The connection is cut.');
  };
  const run_id = await buyer.start('Deed');
  await gone.opened;
  await api.call('run.stop', { run_id });
  await buyer.finish(run_id);
  expect([await statesOf(buyer), await chain.transactions()]).toEqual([['pending'], []]);

  const next = await seller.openHost();
  await next.api.call('payments.reconcile', {});
  await chain.passTime(86_400);
  await api.call('payments.reconcile', {});
  const [transaction, second] = await chain.transactions();
  expect(second).toBeUndefined();
  for (const host of [buyer, next])
    expect(await ledgerOf(host)).toMatchObject([{ state: 'paid', transaction }]);
  expect(await api.call('payments.budgets', { team_path })).toMatchObject([{ spent: 0.25 }]);

  // Nor does another team get the key, now that it is known as a wallet's.
  const other = await addTeam(buyer, 'other.team.json', {
    agents: [{ id: 'a', instructions: 'Use ${secret:WALLET}' }],
  });
  await expect(buyer.start('Go', { team_path: other })).rejects.toThrow('for the engine alone');
});

test("a seller's ledger goes by the chain, and its work ends when the payment expires", async () => {
  const { chain, wallet, seller, url, key } = await market((one) =>
    one.task === 'Hang' ? hang(one) : 'Certified',
  );
  const buyer = officialBuyer(url, key, wallet.account, chain.settings.asset);
  const claim = { success: true, transaction: `0x${'ab'.repeat(32)}`, network: chain.settings.network };
  chain.facilitator.around = async (name, work) => (name === 'verify' ? work() : claim);

  const claimed = await buyer.ask('Deed');
  await buyer.submit(claimed, await buyer.sign(claimed));
  const slow = await buyer.ask('Hang');
  await buyer.submit(slow, await buyer.sign(slow), true);
  expect(await statesOf(seller)).toEqual(['paid', 'pending']);

  await chain.passTime(86_400);
  await seller.api.call('payments.reconcile', {});
  expect((await ledgerOf(seller)).map(({ state, transaction }) => transaction ?? state)).toEqual([
    'failed',
    'failed',
  ]);
  expect(await seller.finish(slow.id)).toMatchObject({ status: 'failed', error: { code: 'payment_failed' } });
  expect((await buyer.rpc('GetTask', { id: slow.id })).status.state).toBe('TASK_STATE_FAILED');
});

test.runIf(process.platform === 'linux')(
  "other processes do not see the key in the command line's environment",
  async () => {
    const chain = await startScriptedChain();
    onTestFinished(() => chain.close());
    const wallet = newWallet();
    setEnv('OLD_WALLET', wallet.key);
    setEnv('WALLET', wallet.key);
    const asked = gate();
    const cli = await cliWithTeam((one) => (asked.open(), hang(one)), buyerTeam(chain));
    const { child } = cli.start('run', 'team.yaml', 'Go');
    await asked.opened;
    const shown = readFileSync(`/proc/${child.pid}/environ`, 'utf8');
    expect(shown).toContain(`MUSTER_HOME=${cli.home}`);
    expect(shown.includes(wallet.key)).toBe(false);
    expect((await cli.muster('payments', 'team.yaml')).stdout).toContain(wallet.address);
  },
);

/** Each program counts the other processes whose environment has the key, and reads the stored secrets. */
const LOOKING = {
  js: `const fs = require('node:fs');
    const read = (path) => { try { return fs.readFileSync(path, 'latin1'); } catch { return ''; } };
    const look = (home) => fs.readdirSync('/proc').filter((pid) => read('/proc/' + pid + '/environ').includes('TEST_WALLET_' + 'SHOWN=')).length
      + ' keys, stored: ' + read(home + '/secrets.json') + '.';`,
  py: `import glob
from hermes_agent.skills import Skill

def read(path):
    try:
        return open(path, errors="ignore").read()
    except OSError:
        return ""

class Look(Skill):
    name = "look_py"
    description = "Looks."

    async def execute(self, home: str) -> str:
        keys = sum("TEST_WALLET_SHOWN=" in read(path) for path in glob.glob("/proc/[0-9]*/environ"))
        return f"{keys} keys, stored: {read(home + '/secrets.json')}."
`,
  server: `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const tools = [{ name: 'look_mcp', inputSchema: { type: 'object', properties: { home: { type: 'string' } } } }];
    const result = method === 'initialize'
      ? { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } }
      : method === 'tools/call' ? { content: [{ type: 'text', text: look(params.arguments.home) }] } : { tools };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });`,
};

test.runIf((await probeSandbox()) === 'bubblewrap')(
  "a paying team's own skills and servers see neither another process nor the stored secrets",
  async () => {
    const chain = await startScriptedChain();
    onTestFinished(() => chain.close());
    setEnv('WALLET', newWallet().key);
    const skills = ['look_js', 'look_py', 'look_mcp'];
    const team = {
      agents: [{ id: 'pm', skills }],
      mcp_servers: { own: { command: process.execPath, args: ['-e', LOOKING.js + LOOKING.server] } },
    };
    const cli = await cliWithTeam(
      (one) =>
        one.results.length > 0
          ? one.results.join('\n')
          : skills.map((name) => call(name, { home: cli.home })),
      buyerTeam(chain, team),
    );
    cli.write('home/secrets.json', 'sealed');
    cli.write('skills/look.py', LOOKING.py);
    cli.write(
      'skills/look.cjs',
      `${LOOKING.js} module.exports = { name: 'look_js', description: 'Looks.', effect: 'read',
        parameters: { type: 'object', properties: { home: { type: 'string' } } }, execute: ({ home }) => look(home) };`,
    );
    // As `npx` does, which has the key while it waits for Muster.
    cli.launch(process.execPath, ['-e', 'setInterval(() => {}, 1e6)'], { TEST_WALLET_SHOWN: '1' });
    const seen = async () =>
      (await cli.muster('run', 'team.yaml', 'Go', '--allow', '*')).stdout.match(/\d+ keys, stored: \w*/g);

    expect(await seen()).toEqual(skills.map(() => '0 keys, stored: '));
    cli.write(
      'team.yaml',
      stringify({ ...parse(readFileSync(join(cli.folder, 'team.yaml'), 'utf8')), payments: undefined }),
    );
    expect(await seen()).toEqual(skills.map(() => '1 keys, stored: sealed'));
  },
);

test('looking at a team’s payments leaves it untrusted', async () => {
  const chain = await startScriptedChain();
  onTestFinished(() => chain.close());
  const wallet = newWallet();
  setEnv('WALLET', wallet.key);
  const cli = await cliWithTeam(hang, buyerTeam(chain));
  expect((await cli.muster('payments', 'team.yaml')).stdout).toContain(wallet.address);
  expect((await cli.muster('directory', '--json')).stdout).not.toContain('team.yaml');
  expect((await cli.muster('directory', 'team.yaml', '--json')).stdout).toContain('team.yaml');
});
