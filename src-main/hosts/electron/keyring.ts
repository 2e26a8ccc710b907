import { existsSync, readFileSync } from 'node:fs';
import type { SafeStorage } from 'electron';
import { z } from 'zod';
import { writeWholeSync } from '../../disk/write-whole';
import { ProblemError, fail, problem, toProblem } from '../../domain/problem';
import type { SecretStore } from '../../engine/agents/secrets';
import type { Problem } from '../../protocol/problem';

const VERSION = 1;
const SecretsFile = z.object({ version: z.literal(VERSION), secrets: z.record(z.string(), z.base64()) });

type Cipher = Pick<
  SafeStorage,
  'isEncryptionAvailable' | 'getSelectedStorageBackend' | 'encryptString' | 'decryptString'
>;

/** Secrets in a file, each encrypted with a key that the operating system's keyring holds. */
export function keyring(file: string, cipher: Cipher): SecretStore {
  function read(): Map<string, string> {
    if (!existsSync(file)) return new Map();
    try {
      return new Map(Object.entries(SecretsFile.parse(JSON.parse(readFileSync(file, 'utf8'))).secrets));
    } catch {
      return fail('bad_input', `${file} is damaged, or was written by a newer Muster.`, {
        hint: 'Update Muster, or move the file away and enter the secrets again.',
      });
    }
  }

  function unavailable(): Problem | undefined {
    // On Linux, "basic_text" is Chromium's stand-in for a keyring, with a key that everybody knows.
    const real =
      cipher.isEncryptionAvailable() &&
      (process.platform !== 'linux' || cipher.getSelectedStorageBackend() !== 'basic_text');
    if (real) return undefined;
    return problem(
      'no_keyring',
      'This computer has no keyring that Muster can use, so it cannot store secrets.',
      {
        hint: 'Set an environment variable with the name of the secret, or start a keyring such as GNOME Keyring or KWallet. Then start Muster again.',
      },
    );
  }

  return {
    problem: unavailable,
    names: () => [...read().keys()].toSorted(),
    get(name) {
      const stored = read().get(name);
      if (stored === undefined || unavailable()) return undefined;
      try {
        return cipher.decryptString(Buffer.from(stored, 'base64'));
      } catch (error) {
        return fail('secret_missing', `The secret ${name} cannot be decrypted: ${toProblem(error).message}`, {
          hint: 'Enter it again in the settings.',
        });
      }
    },
    set(name, value) {
      const refusal = value === undefined ? undefined : unavailable();
      if (refusal) throw new ProblemError(refusal);
      const secrets = read();
      if (value === undefined) secrets.delete(name);
      else secrets.set(name, cipher.encryptString(value).toString('base64'));
      writeWholeSync(
        file,
        JSON.stringify({ version: VERSION, secrets: Object.fromEntries(secrets) }, null, 2),
        { mode: 0o600 },
      );
    },
  };
}
