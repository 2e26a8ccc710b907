// Sign-ins that outlast their host. Each is a file, encrypted with a key of its own in the system's keyring: Windows
// keeps no entry as large as some tokens, and a file shows who is signed in without a prompt to unlock.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { derivedId, newId } from '../../../bus/ids';
import { OWNER_ONLY } from '../../../disk/private-folder';
import { writeWhole } from '../../../disk/write-whole';
import { attempt } from '../../../domain/attempt';
import type { Credentials } from '../../../skills/mcp/oauth';
import { underLock } from '../../../workspace/lock';
import { inKeyring } from './system-keyring';

export class KeptSignIns {
  private readonly folder: string;
  /** By their names in the keyring. */
  private readonly keys = new Map<string, Buffer>();

  constructor(private readonly home: string) {
    this.folder = join(home, 'sign-ins');
  }

  hasAny(): boolean {
    return Boolean(attempt(() => readdirSync(this.folder).length));
  }

  has(url: string): boolean {
    return existsSync(this.fileOf(url));
  }

  /** One host at a time changes a sign-in, since a refresh token may work only once. */
  inTurn<Value>(url: string, work: () => Promise<Value>): Promise<Value> {
    return underLock(join(this.home, 'locks', `sign-in-${derivedId(url)}.lock`), 'a sign-in', work);
  }

  /** Fails unless a sign-in could be kept. */
  async requireKeyring(): Promise<void> {
    await inKeyring('trial', (entry) => entry.setPassword('trial').then(() => entry.deleteCredential()));
  }

  /** Nothing, also where the file is damaged or the keyring has lost its key. */
  async read(url: string): Promise<Credentials | undefined> {
    const { text, kid } = await this.sealed(url);
    const key = kid && (await this.keyNamed(kid));
    if (!key) return undefined;
    const { compactDecrypt } = await import('jose');
    const opened = await compactDecrypt(text, key).catch(() => undefined);
    return opened && (JSON.parse(new TextDecoder().decode(opened.plaintext)) as Credentials);
  }

  async write(url: string, credentials: Credentials): Promise<void> {
    const { kid = `sign-in ${new URL(url).host} ${newId()}` } = await this.sealed(url);
    const key = (await this.keyNamed(kid)) ?? (await this.makeKey(kid));
    const { CompactEncrypt } = await import('jose');
    const text = await new CompactEncrypt(Buffer.from(JSON.stringify(credentials)))
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM', kid })
      .encrypt(key);
    await mkdir(this.folder, { recursive: true, mode: OWNER_ONLY.folder });
    await writeWhole(this.fileOf(url), text, { mode: OWNER_ONLY.file });
  }

  /** A key that cannot be reached now opens nothing any more. */
  async remove(url: string): Promise<void> {
    const { kid } = await this.sealed(url);
    await rm(this.fileOf(url), { force: true });
    if (kid) await inKeyring(kid, (entry) => entry.deleteCredential()).catch(() => undefined);
  }

  private fileOf(url: string): string {
    return join(this.folder, `${derivedId(url)}.jwe`);
  }

  private async sealed(url: string): Promise<{ text: string; kid?: string }> {
    const text = await readFile(this.fileOf(url), 'utf8').catch(() => '');
    if (!text) return { text };
    const { decodeProtectedHeader } = await import('jose');
    return { text, kid: attempt(() => decodeProtectedHeader(text).kid) };
  }

  private async keyNamed(name: string): Promise<Buffer | undefined> {
    const stored = !this.keys.has(name) && (await inKeyring(name, (entry) => entry.getPassword()));
    if (stored) this.keys.set(name, Buffer.from(stored, 'base64'));
    return this.keys.get(name);
  }

  private async makeKey(name: string): Promise<Buffer> {
    const key = randomBytes(32);
    await inKeyring(name, (entry) => entry.setPassword(key.toString('base64')));
    this.keys.set(name, key);
    return key;
  }
}
