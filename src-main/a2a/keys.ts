// Access keys, and the single-use tokens that are signed with them. A key is an Ed25519 seed, so whoever checks it
// needs only its public half.
import {
  type KeyObject,
  createPrivateKey,
  createPublicKey,
  hash,
  randomBytes,
  randomUUID,
} from 'node:crypto';
import { SignJWT, decodeProtectedHeader, errors, jwtVerify } from 'jose';
import { z } from 'zod';
import { attempt } from '../domain/attempt';
import { fail } from '../domain/problem';
import type { Purpose } from '../protocol/frames/outside';

const TOKEN_SECONDS = 60;
/** How far the clocks of two machines may differ. */
const SKEW_SECONDS = 30;
const KEY = /^muster_([\w-]{43})$/;
/** What precedes an Ed25519 seed in PKCS #8. */
const PKCS8_HEAD = Buffer.from('302e020100300506032b657004220420', 'hex');

export const newKey = (): string => `muster_${randomBytes(32).toString('base64url')}`;
export const isKey = (text: string): boolean => KEY.test(text);

function privateKeyOf(key: string): KeyObject {
  const seed = Buffer.from(KEY.exec(key)?.[1] ?? '', 'base64url');
  return createPrivateKey({ key: Buffer.concat([PKCS8_HEAD, seed]), format: 'der', type: 'pkcs8' });
}

export function publicHalfOf(key: string): { key_id: string; public_key: string } {
  const public_key = createPublicKey(privateKeyOf(key)).export({ format: 'jwk' }).x ?? '';
  return { key_id: hash('sha256', public_key).slice(0, 12), public_key };
}

/** The task that makes a call, in a token for another of the user's own teams. */
export const Origin = z.object({
  team_path: z.string(),
  team_name: z.string(),
  run_id: z.string(),
  task_id: z.string(),
});
export type Origin = z.infer<typeof Origin>;

const Claims = z.object({
  jti: z.string().min(8).max(100),
  iat: z.number(),
  aud: z.string(),
  htm: z.string(),
  digest: z.string(),
  origin: Origin.optional(),
});
type Claims = z.infer<typeof Claims>;

/** A token that is good for one request, for a minute. */
export function issueToken(
  key: string,
  { method, url, digest }: Purpose,
  origin?: Origin,
  now = Date.now(),
): Promise<string> {
  const seconds = Math.floor(now / 1000);
  return new SignJWT({ htm: method, digest, origin })
    .setProtectedHeader({ alg: 'EdDSA', kid: publicHalfOf(key).key_id })
    .setAudience(url)
    .setJti(randomUUID())
    .setIssuedAt(seconds)
    .setExpirationTime(seconds + TOKEN_SECONDS)
    .sign(privateKeyOf(key));
}

/** The keys that a listener accepts, and its memory of tokens. */
export interface Keyring {
  find(keyId: string): { name: string; public_key: string } | undefined;
  /** Says whether this is the token's first use. */
  spend(tokenId: string, forgetAt: number): boolean;
}

export interface Bearer {
  key_id: string;
  name: string;
  /** Set for a token. Its `digest` is still to be compared with the body's. */
  claims?: Claims;
}

const refuse = (reason: string): never => fail('not_permitted', reason);
const UNKNOWN = 'The key is unknown here, or has been revoked.';
const FORGED = 'The token is not valid.';

/** Checks a key, or a token for this very request. `urls` are the ways in which its address may be written. */
export async function checkBearer(
  credential: string,
  { method, urls }: { method: string; urls: string[] },
  keyring: Keyring,
  now = Date.now(),
): Promise<Bearer> {
  const shown = isKey(credential) ? publicHalfOf(credential) : undefined;
  const key_id =
    shown?.key_id ?? attempt(() => String(decodeProtectedHeader(credential).kid)) ?? refuse(UNKNOWN);
  const { name, public_key } = keyring.find(key_id) ?? refuse(UNKNOWN);
  if (shown) return shown.public_key === public_key ? { key_id, name } : refuse(UNKNOWN);

  const publicKey = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: public_key }, format: 'jwk' });
  const { payload } = await jwtVerify(credential, publicKey, {
    algorithms: ['EdDSA'],
    requiredClaims: ['exp'],
    maxTokenAge: TOKEN_SECONDS,
    clockTolerance: SKEW_SECONDS,
    currentDate: new Date(now),
  }).catch((error: unknown) => {
    if (error instanceof errors.JWTExpired) return refuse('The token has expired. Check both clocks.');
    const early = error instanceof errors.JWTClaimValidationFailed && error.reason === 'check_failed';
    return refuse(early ? 'The token is from the future. Check both clocks.' : FORGED);
  });
  const claims = Claims.safeParse(payload).data ?? refuse(FORGED);
  if (claims.htm !== method || !urls.includes(claims.aud)) refuse('The token is for another address.');
  const forgetAt = (claims.iat + TOKEN_SECONDS + 2 * SKEW_SECONDS) * 1000;
  if (!keyring.spend(`${key_id} ${claims.jti}`, forgetAt)) refuse('The token has been used before.');
  return { key_id, name, claims };
}
