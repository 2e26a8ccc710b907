import { attempt } from '../../../domain/attempt';
import { fail } from '../../../domain/problem';
import { isSecretReference } from '../../../domain/secrets/names';
import { PRIVATE_KEY, type PaymentSettings } from '../../../protocol/team/payments';
import type { Secrets } from '../../agents/secrets';

/** From here on the key is hidden wherever it turns up, with or without its 0x, in either case. */
export function walletKeyOf(secrets: Secrets, reference: string): `0x${string}` {
  if (!isSecretReference(reference))
    fail('team_invalid', 'The wallet must be ${env:NAME} or ${secret:NAME}.');
  const value = secrets.resolve(reference.trim(), { forWallet: true });
  const digits =
    PRIVATE_KEY.exec(value.trim())?.[1] ??
    fail('payment_refused', `${reference.trim()} is not a private key, which has 64 hexadecimal digits.`);
  secrets.reserve(value);
  for (const form of [digits, digits.toLowerCase(), digits.toUpperCase()])
    secrets.conceal(form, secrets.nameOf(value) ?? 'WALLET');
  return `0x${digits}`;
}

/** A key that is not set fails the payment that needs it. */
export function concealWallet(secrets: Secrets, { wallet }: PaymentSettings = {}): void {
  if (wallet) attempt(() => walletKeyOf(secrets, wallet));
}
