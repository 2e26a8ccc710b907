// The system's keyring, which the app and the command line open alike.
import type { AsyncEntry } from '@napi-rs/keyring';
import { fail, toProblem } from '../../../domain/problem';
import { clipped } from '../../../domain/words/figures';

const SERVICE = 'Muster';

/** A keyring that is missing or stays locked gives `no_keyring`. */
export async function inKeyring<Value>(
  name: string,
  work: (entry: AsyncEntry) => Promise<Value>,
): Promise<Value> {
  try {
    const keyring = await import('@napi-rs/keyring');
    // The library would fall back to the kernel's store, which forgets at the next boot.
    return await work(new keyring.AsyncEntry(SERVICE, name, { linux: { store: 'secret-service' } }));
  } catch (error) {
    return fail('no_keyring', `No keyring can be opened here (${clipped(toProblem(error).message, 200)}).`, {
      hint: 'Start or unlock one, such as GNOME Keyring. Or give the command --sign-in SERVER, which lasts until it ends.',
    });
  }
}
