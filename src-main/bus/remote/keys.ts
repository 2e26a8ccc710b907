import { createHash, createPrivateKey, createPublicKey } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { curveKeyPair } from 'zeromq';
import { z } from 'zod';
import { fail, toProblem } from '../../domain/problem';
import { INVITATION_VERSION, Invitation, KeyPair } from '../../protocol/frames/wire';

const FILE_VERSION = 1;
const Z85 = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#';
/** What PKCS #8 puts before a key's 32 bytes. */
const X25519_HEAD = Buffer.from('302e020100300506032b656e04220420', 'hex');
const PREFIX = `muster${INVITATION_VERSION}_`;

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/**
 * ZeroMQ checks a connection's key, but does not say whose a message is. So a peer's routing id begins with its
 * pass, which only the holder of its secret key can work out, and which travels only inside CURVE.
 */
export const passOf = (secretKey: string): string => sha256(`muster-pass:${secretKey}`);

export const fingerprintOf = (publicKey: string): string =>
  sha256(publicKey)
    .slice(0, 16)
    .replace(/.{4}(?!$)/g, '$&-');

export function toZ85(bytes: Buffer): string {
  let text = '';
  for (let at = 0; at + 4 <= bytes.length; at += 4) {
    for (const power of [4, 3, 2, 1, 0]) text += Z85[Math.floor(bytes.readUInt32BE(at) / 85 ** power) % 85];
  }
  return text;
}

function fromZ85(text: string): Buffer {
  const bytes = Buffer.alloc((text.length / 5) * 4);
  for (const [at, group] of (text.match(/.{5}/g) ?? []).entries())
    bytes.writeUInt32BE(
      Array.from(group).reduce((sum, char) => sum * 85 + Z85.indexOf(char), 0) >>> 0,
      at * 4,
    );
  return bytes;
}

export function keyPairOf(secretKey: string): KeyPair {
  const key = createPrivateKey({
    key: Buffer.concat([X25519_HEAD, fromZ85(secretKey)]),
    format: 'der',
    type: 'pkcs8',
  });
  const publicKey = createPublicKey(key).export({ format: 'der', type: 'spki' }).subarray(-32);
  return { publicKey: toZ85(publicKey), secretKey };
}

export const networkFolder = (home: string): string => join(home, 'network');

/** Undefined if there is no such file. */
export function readKeyFile<T>(path: string, schema: z.ZodType<T>): T | undefined {
  if (!existsSync(path)) return undefined;
  try {
    const value: unknown = JSON.parse(readFileSync(path, 'utf8'));
    if (z.object({ version: z.int() }).parse(value).version <= FILE_VERSION) return schema.parse(value);
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'it is not as Muster wrote it' : toProblem(error).message;
    fail('bad_input', `${path} cannot be read: ${cause}.`, {
      hint: 'Restore it, or delete it and invite the agents again.',
    });
  }
  return fail('data_too_new', `A newer Muster wrote ${path}.`, { hint: 'Update Muster.' });
}

export function writeKeyFile(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, JSON.stringify({ version: FILE_VERSION, ...value }, null, 2), { mode: 0o600 });
}

const Identity = z.object({ server: KeyPair, user: KeyPair });
export type Identity = z.infer<typeof Identity>;

/** The data folder's keys: one for its listeners, and one that shows a client to be the same user. */
export function identityOf(home: string): Identity {
  const path = join(networkFolder(home), 'identity.json');
  const known = readKeyFile(path, Identity);
  if (known) return known;
  const draft = `${path}.${process.pid}`;
  writeKeyFile(draft, { server: curveKeyPair(), user: curveKeyPair() });
  try {
    // Three terminals may start at once. A link never replaces a file, so all of them end up with the first keys.
    linkSync(draft, path);
  } catch {
    if (!existsSync(path)) writeFileSync(path, readFileSync(draft), { flag: 'wx', mode: 0o600 });
  } finally {
    rmSync(draft);
  }
  return identityOf(home);
}

export function encodeInvitation(invitation: Invitation): string {
  return PREFIX + Buffer.from(JSON.stringify(invitation)).toString('base64url');
}

/** Mail and chat programs wrap long lines and add quotes, so those are passed over. */
export function decodeInvitation(text: string): Invitation {
  const [, version, body = ''] = /^muster(\d+)_(.*)$/i.exec(text.replace(/[\s"'`‘’“”]/g, '')) ?? [];
  if (Number(version) > INVITATION_VERSION)
    fail('bad_input', 'A newer Muster made this invitation.', { hint: 'Update Muster.' });
  try {
    return Invitation.parse(JSON.parse(Buffer.from(body, 'base64url').toString()));
  } catch {
    return fail('bad_input', 'That is not a whole invitation.', {
      hint: `Copy all of it: one long word that begins with ${PREFIX}.`,
    });
  }
}
