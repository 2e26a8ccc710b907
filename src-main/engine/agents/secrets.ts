import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { fail } from '../../domain/problem';
import { redact } from '../../domain/secrets/redact';
import type { EventBody } from '../../protocol/events/events';
import type { Problem } from '../../protocol/problem';

/** The operating system's keyring, where the host has one. */
export interface SecretStore {
  /** Why it cannot keep secrets on this machine, if it cannot. */
  problem(): Problem | undefined;
  names(): string[];
  get(name: string): string | undefined;
  /** Without a value, removes the secret. */
  set(name: string, value: string | undefined): void;
}

const REFERENCE = /\$\{(env|secret):([^}]+)\}/gi;

/** The parts of events that hold text from outside. Ids and the pinned team must stay as they are. */
const PAYLOADS = new Set([
  'content',
  'prompt',
  'input',
  'outcome',
  'preview',
  'command',
  'supplied',
  'text',
  'problem',
  'rules',
  'error',
  'answer',
  'client_chat',
]);
const ENVELOPES = new Set(['message', 'reply', 'approval']);

/** Resolves `${env:NAME}` and `${secret:NAME}`, and keeps every value that it gave out of the journal and the logs. */
export class Secrets {
  /** Each one's name, by its value. */
  private readonly given = new Map<string, string>();
  private readonly reserved = new Set<string>();

  constructor(readonly store?: SecretStore) {}

  /** Fills in every reference in a JSON value. One to a reserved secret fails, unless it is `forWallet`. */
  resolve<T>(value: T, { forWallet = false } = {}): T {
    const fill = (_match: string, kind: string, name: string): string => {
      const found = this.lookUp(kind.toLowerCase(), name.trim());
      if (this.reserved.has(found) && !forWallet)
        fail('not_permitted', `${name.trim()} is the key of a wallet, which is for the engine alone.`);
      // A folder such as ${env:HOME} is no secret, and hiding it would garble every path under it.
      if (!(isAbsolute(found) && existsSync(found))) this.given.set(found, name.trim());
      return found;
    };
    return JSON.parse(JSON.stringify(value), (_key, part: unknown) =>
      typeof part === 'string' ? part.replace(REFERENCE, fill) : part,
    ) as T;
  }

  /** The secrets that have been given out so far. */
  values(): string[] {
    return [...this.given.keys()];
  }

  nameOf(value: string): string | undefined {
    return this.given.get(value);
  }

  /** Every secret that this host can know of: those given out, those that `holder` refers to, and the keyring's. */
  known(holder: unknown): string[] {
    const stored = this.names().map((name) => `\${secret:${name}}`);
    this.learn([holder, stored]);
    return this.values();
  }

  /** From now on, the secrets that `holder` refers to are hidden too. */
  learn(holder: object): void {
    for (const reference of JSON.stringify(holder).match(REFERENCE) ?? []) {
      try {
        this.resolve(reference);
      } catch {
        // One that is not set here cannot be looked for. The journal hid it if the run had it.
      }
    }
  }

  /** For a secret that no reference stands for. */
  conceal(value: string, name: string): void {
    this.given.set(value, name);
  }

  /** For a wallet's key. From now on no agent, skill or server of any team is given it, under whatever name. */
  reserve(value: string): void {
    this.reserved.add(value);
  }

  /** The names that the user has stored. */
  names(): string[] {
    return this.store?.names() ?? [];
  }

  hide<T>(value: T): T {
    return redact(value, this.given.keys());
  }

  hideInEvent<Body extends EventBody>(body: Body): Body {
    return this.given.size === 0 ? body : (this.hideInPayloads(body) as Body);
  }

  private hideInPayloads(holder: object): object {
    const entries = Object.entries(holder).map(([key, part]: [string, object]) => {
      if (ENVELOPES.has(key)) return [key, this.hideInPayloads(part)];
      return [key, PAYLOADS.has(key) ? this.hide(part) : part];
    });
    return Object.fromEntries(entries) as object;
  }

  /** Only the desktop app can read the stored secrets, so one may also be given in the environment. */
  private lookUp(kind: string, name: string): string {
    const found = (kind === 'secret' ? this.store?.get(name) : undefined) ?? process.env[name];
    if (found) return found;
    if (kind === 'env')
      return fail('secret_missing', `The environment variable ${name} is not set.`, {
        hint: 'Set it, and start Muster again.',
      });
    return fail('secret_missing', `There is no secret named ${name}.`, {
      hint: `Add it in the desktop app's settings, or set the environment variable ${name}.`,
    });
  }
}
