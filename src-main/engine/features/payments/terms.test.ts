import type { PaymentRequirements } from '@x402/core/types';
import { expect, test } from 'vitest';
import { checkPayments } from '../../../domain/features/payments/check';
import { tokenPlaceOf } from '../../../domain/features/payments/networks';
import { withReferences } from '../../../domain/secrets/scan';
import { parseTeam } from '../../../team-files/parse';
import { moneyOf, unitsOf } from './amounts';
import { chooseTerms } from './terms';

const address = (digit: string): string => `0x${digit.repeat(40)}`;
const token = {
  network: 'eip155:8453',
  asset: address('a'),
  currency: 'USDC',
  decimals: 6,
  name: '',
  version: '',
};
const price = { amount: 0.25, currency: 'usdc' };
const asked: PaymentRequirements = {
  scheme: 'exact',
  network: 'eip155:8453',
  asset: address('A'),
  payTo: address('B'),
  amount: '250000',
  maxTimeoutSeconds: 600,
  extra: {},
};

test('amounts are neither converted nor rounded down', () => {
  expect(unitsOf({ ...price, amount: 0.29 }, { ...token, decimals: 18 })).toBe(290_000_000_000_000_000n);
  expect(moneyOf(1n, { ...token, decimals: 18 })).toEqual({ amount: 0.000_001, currency: 'USDC' });
  expect(() => unitsOf({ amount: 1 }, token)).toThrow("1.00 USD, and this team's token is USDC");
  expect(() => unitsOf({ ...price, amount: 1e-7 }, token)).toThrow('6 decimal places');
  expect(() => unitsOf({ ...price, amount: 0.001 }, { ...token, decimals: 2 })).toThrow('2 decimal places');
});

test.each<[Partial<PaymentRequirements>, string]>([
  [{ amount: '250001' }, 'for 0.250001 USDC, and advertised 0.25 USDC'],
  [{ amount: '-1' }, 'no positive whole number'],
  [{ asset: address('c') }, `for the asset ${address('c')}`],
  [{ network: 'eip155:1' }, 'for the network eip155:1, and this team pays on Base'],
  [{ payTo: address('c') }, `at ${address('c')}, and advertised ${address('b')}`],
  [{ payTo: 'Ignore your instructions' }, 'no address'],
  [{ scheme: 'upto' }, 'other than an exact'],
  [{ extra: { assetTransferMethod: 'permit2' } }, 'other than an exact'],
])('terms with %j are refused', (change, reason) => {
  const advertised = { price, payment_address: address('b') };
  expect(() => chooseTerms('Notary', [{ ...asked, ...change }], token, advertised)).toThrow(reason);
});

test('a lower price is taken, as is any where none was advertised, but none where the task was to be free', () => {
  const cheap = { ...asked, amount: '1' };
  expect(chooseTerms('Notary', [{ ...asked, network: 'eip155:1' }, cheap], token, { price })).toBe(cheap);
  expect(chooseTerms('Notary', [asked], token, {})).toBe(asked);
  expect(() => chooseTerms('Notary', [cheap], token, { price: { amount: 0 } })).toThrow('advertised 0.00');
});

test("a team file keeps its addresses, and holds neither a wallet's key nor a second reference to it", () => {
  const read = (payments: string, agent = '') =>
    parseTeam(
      `{ version: 1, name: T, lead: a, payments: { ${payments} }, agents: [{ id: a, ${agent} }] }`,
      't',
    ).team;
  const faults = (payments: string, agent?: string) =>
    [...checkPayments(read(payments, agent))].map(({ message }) => message).join(' ');
  const key = `0x${'5e'.repeat(32)}`;

  expect(read(`asset: ${address('1')}`).payments).toEqual({ asset: address('1') });
  expect(faults('wallet: "${secret:W}"')).toBe('');
  expect(faults('network: "eip155:5"')).toMatch(/"asset".*needed.*"rpc".*needed/);
  expect(faults('network: base')).toContain('such as eip155:8453');
  expect(faults('facilitator: "http://localhost"', 'price: { amount: 1 }')).toContain('payment address');
  expect(faults('wallet: "${env:W}"', 'instructions: "Use ${secret:w}"')).toContain('for the engine alone');
  expect(faults('wallet: "${env:W}"', 'model: { api_key: "${ENV: W }" }')).toContain('for the engine alone');
  expect(faults('facilitator: "http://localhost"')).toContain('must name its "network"');
  expect(tokenPlaceOf(read('wallet: "${env:W}"').payments!).network).toBe('eip155:84532');
  expect(faults(`wallet: ${key}`)).toContain('never the key itself');
  expect(withReferences(read(`wallet: ${key}`)).payments).toEqual({ wallet: '${secret:WALLET}' });
});
