import { onTestFinished } from 'vitest';
import { type EngineDriver, startTeam } from '../engine-driver';
import type { Script } from '../scripted-model';
import { setEnv } from '../temporary';
import { newWallet } from './network';
import { startScriptedChain } from './scripted-chain';
import { sellerTeam } from './teams';

/** A published seller, and a wallet with 10 coins whose key is in `WALLET`. */
export async function market(script: Script) {
  const chain = await startScriptedChain();
  onTestFinished(() => chain.close());
  const [wallet, payee] = [newWallet(), newWallet().address];
  await chain.setBalance(wallet.address, 10);
  setEnv('WALLET', wallet.key);
  const seller = await startTeam(sellerTeam(chain, payee), script);
  const team_path = seller.path;
  const { url } = await seller.api.call('a2a.publish', { team_path });
  const { key } = await seller.api.call('a2a.add_key', { team_path, name: 'Acme' });
  return { chain, wallet, payee, seller, url: url!, key };
}

export const ledgerOf = ({ api }: EngineDriver) => api.call('ledger.list', {});
export const statesOf = async (host: EngineDriver) =>
  (await ledgerOf(host)).map(({ state }) => state).toReversed();
export const responsesIn = ({ answer }: { answer: string | null }): string[] =>
  JSON.parse(answer!).map((one: any) => one.response);
