// A real chain on loopback: Foundry's anvil, a token compiled from source, and the official x402 facilitator.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { x402Facilitator } from '@x402/core/facilitator';
import { toFacilitatorEvmSigner } from '@x402/evm';
import { ExactEvmScheme } from '@x402/evm/exact/facilitator';
import { type Address, createTestClient, defineChain, http, publicActions, walletActions } from 'viem';
import { installOnce } from '../npm-cache';
import { CACHE } from '../paths';
import { NETWORK, type TestNetwork, newWallet, serveFacilitator, unitsOf } from './network';

const ANVIL = `@foundry-rs/anvil-${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
const FOLDER = join(CACHE, 'anvil-1.7.1');

function compileToken() {
  const solc = createRequire(join(FOLDER, 'index.js'))('solc');
  const content = readFileSync(join(import.meta.dirname, 'TestCoin.sol'), 'utf8');
  const settings = {
    viaIR: true,
    optimizer: { enabled: true },
    outputSelection: { '*': { '*': ['abi', 'evm.bytecode'] } },
  };
  const output = JSON.parse(
    solc.compile(JSON.stringify({ language: 'Solidity', sources: { coin: { content } }, settings })),
  );
  if (!output.contracts) throw new Error(JSON.stringify(output.errors));
  const { abi, evm } = output.contracts.coin.TestCoin;
  return { abi: abi as any[], bytecode: `0x${evm.bytecode.object}` as const };
}

export async function startAnvil(): Promise<TestNetwork> {
  await installOnce(FOLDER, `${ANVIL}@1.7.1`, 'solc@0.8.39');
  const child = spawn(join(FOLDER, 'node_modules', ANVIL, 'bin', 'anvil'), [
    '--host',
    '127.0.0.1',
    '--port',
    '0',
  ]);
  const rpc = await new Promise<string>((resolve, reject) => {
    child.once('error', reject).once('exit', () => reject(new Error('anvil has ended.')));
    child.stdout.on('data', (text) => {
      const address = /Listening on (\S+)/.exec(String(text))?.[1];
      if (address) resolve(`http://${address}`);
    });
  });
  const { account, address } = newWallet();
  const nativeCurrency = { name: 'Ether', symbol: 'ETH', decimals: 18 };
  const chain = defineChain({
    id: 31_337,
    name: 'anvil',
    nativeCurrency,
    rpcUrls: { default: { http: [rpc] } },
  });
  const client = createTestClient({
    mode: 'anvil',
    chain,
    account,
    transport: http(rpc),
    pollingInterval: 25,
  })
    .extend(publicActions)
    .extend(walletActions);
  await client.setBalance({ address, value: 10n ** 24n });
  const { abi, bytecode } = compileToken();
  const deployed = await client.waitForTransactionReceipt({
    hash: await client.deployContract({ abi, bytecode }),
  });
  const token = { abi, address: deployed.contractAddress! };

  const signer = toFacilitatorEvmSigner({ ...client, address } as never);
  const official = new x402Facilitator().register(NETWORK, new ExactEvmScheme(signer));
  // One account sends all transactions, so they take turns.
  let turn: Promise<unknown> = Promise.resolve();
  const facilitator = await serveFacilitator({
    verify: (payload, terms) => official.verify(payload, terms),
    settle: (payload, terms) => (turn = turn.catch(() => {}).then(() => official.settle(payload, terms))),
  });

  return {
    settings: { network: NETWORK, asset: token.address, rpc },
    facilitator,
    async setBalance(owner, amount) {
      const hash = await client.writeContract({
        ...token,
        functionName: 'setBalance',
        args: [owner, unitsOf(amount)],
      });
      await client.waitForTransactionReceipt({ hash });
    },
    balanceOf: async (owner) =>
      Number(await client.readContract({ ...token, functionName: 'balanceOf', args: [owner as Address] })) /
      1e6,
    async transactions() {
      const uses = await client.getContractEvents({
        ...token,
        eventName: 'AuthorizationUsed',
        fromBlock: 0n,
      });
      return uses.map(({ transactionHash }) => transactionHash);
    },
    async passTime(seconds) {
      await client.increaseTime({ seconds });
      await client.mine({ blocks: 1 });
    },
    async close() {
      await facilitator.close();
      if (child.kill()) await once(child, 'exit');
    },
  };
}
