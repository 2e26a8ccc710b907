import type { PaymentPayload, PaymentRequired, PaymentRequirements } from '@x402/core/types';
import { authorizationTypes } from '@x402/evm';
import { type Hex, getAddress } from 'viem';
import { type PrivateKeyAccount, privateKeyToAccount } from 'viem/accounts';
import { attempt } from '../../../../domain/attempt';
import { fail } from '../../../../domain/problem';
import type { Token } from '../amounts';
import { addressOf, chainIdOf } from './chain';

export class Wallet {
  private readonly account: PrivateKeyAccount;

  /** The library's own error would hold the key. */
  constructor(key: Hex) {
    this.account =
      attempt(() => privateKeyToAccount(key)) ?? fail('payment_refused', "The wallet's key is not valid.");
  }

  get address(): string {
    return this.account.address;
  }

  /** As the `exact` scheme's own client does, but with a given nonce where that draws a random one. */
  async sign(
    { resource }: PaymentRequired,
    accepted: PaymentRequirements,
    { name, version, network, asset }: Token,
    { nonce, validBefore }: { nonce: string; validBefore: number },
  ): Promise<PaymentPayload> {
    const ends = {
      from: this.account.address,
      to: getAddress(addressOf(accepted.payTo)),
      nonce: nonce as Hex,
    };
    const signature = await this.account.signTypedData({
      domain: { name, version, chainId: chainIdOf(network), verifyingContract: addressOf(asset) },
      types: authorizationTypes,
      primaryType: 'TransferWithAuthorization',
      message: { ...ends, value: BigInt(accepted.amount), validAfter: 0n, validBefore: BigInt(validBefore) },
    });
    const authorization = {
      ...ends,
      value: accepted.amount,
      validAfter: '0',
      validBefore: String(validBefore),
    };
    return { x402Version: 2, resource, accepted, payload: { authorization, signature } };
  }
}
