// What a call shows at the other end. Keys stay in the engine wherever a token can go in their place.
import type { Credentials } from '../../../a2a/transport';
import { fail } from '../../../domain/problem';
import { isSecretReference } from '../../../domain/secrets/names';
import type { A2aAddress, CardSummary } from '../../../protocol/frames/outside';
import type { Secrets } from '../../agents/secrets';

/** The key's own form decides, so no card can talk Muster into sending a key where a token would do. */
export async function credentialsFor(
  secrets: Secrets,
  { api_key }: A2aAddress,
): Promise<{ signs: boolean; credentials: Credentials }> {
  if (!api_key) return { signs: false, credentials: async () => null };
  if (!isSecretReference(api_key))
    fail('bad_input', 'api_key must be ${env:NAME} or ${secret:NAME}, not the key itself.');
  const key = secrets.resolve(api_key).trim();
  const { isKey, issueToken } = await import('../../../a2a/keys');
  if (isKey(key)) return { signs: true, credentials: (purpose) => issueToken(key, purpose) };
  return { signs: false, credentials: async () => key };
}

/** A card is mostly open to all, so the key is looked up only if it is asked for. */
export async function readCardAt(secrets: Secrets, address: A2aAddress): Promise<CardSummary> {
  const { readCard } = await import('../../../a2a/card');
  const credentials: Credentials = async (purpose) =>
    (await credentialsFor(secrets, address)).credentials(purpose);
  return (await readCard(address.url, credentials)).summary;
}
