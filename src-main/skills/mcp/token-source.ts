// A connection gets each token from the engine, which alone renews it: a refresh token may work only once.
import type { AuthProvider } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { ProblemError, problem, valueOf } from '../../domain/problem';
import type { Result } from '../../protocol/problem';

/** The engine adds it to a server that the user has signed in to. */
export const TokenSource = z.object({ port: z.int(), key: z.string() });
export type TokenSource = z.infer<typeof TokenSource>;

export const signInNeeded = (): ProblemError =>
  new ProblemError(problem('sign_in_needed', 'Nobody is signed in.'));

export function authProviderOf({ port, key }: TokenSource): AuthProvider {
  let last = '';
  async function ask(refused = ''): Promise<string> {
    const request = { method: 'POST', headers: { authorization: `Bearer ${key}` }, body: refused };
    const token = valueOf(
      (await (await fetch(`http://127.0.0.1:${port}`, request)).json()) as Result<string | null>,
    );
    if (token === null) throw signInNeeded();
    return (last = token);
  }
  return { token: () => ask(), onUnauthorized: async () => void (await ask(last)) };
}
