import pLimit from 'p-limit';
import { derivedId } from '../../../bus/ids';
import { attempt } from '../../../domain/attempt';
import { fail, toProblem } from '../../../domain/problem';
import type { Credentials } from '../../../skills/mcp/oauth';
import { SIGN_IN_SECRET, type Secrets } from '../../agents/secrets';

/** A token is renewed this long before its end, or at half of its life if that is later. */
const MARGIN_MS = 60_000;

const nameOf = (url: string): string => SIGN_IN_SECRET + derivedId(url);

function isRunningOut({ tokens, expires_at = Infinity }: Credentials): boolean {
  return Date.now() > expires_at - Math.min(MARGIN_MS, (tokens.expires_in ?? 0) * 500);
}

/** The user's sign-ins, by the server's address. Without a keyring they are held in memory, and never written. */
export class Tokens {
  private readonly held = new Map<string, { credentials: Credentials; kept: boolean }>();
  private readonly turns = new Map<string, ReturnType<typeof pLimit>>();

  constructor(
    private readonly secrets: Secrets,
    private readonly changed: () => void,
  ) {}

  hasAny(): boolean {
    return this.held.size > 0 || this.storedNames().some((name) => name.startsWith(SIGN_IN_SECRET));
  }

  /** Undefined where nobody has signed in. It does not open the keyring. */
  isKept(url: string): boolean | undefined {
    return this.held.get(url)?.kept ?? (this.storedNames().includes(nameOf(url)) || undefined);
  }

  save(url: string, credentials: Credentials): boolean {
    const { store } = this.secrets;
    const kept = store !== undefined && !store.problem();
    this.hold(url, credentials, kept);
    if (kept) store.set(nameOf(url), JSON.stringify(credentials));
    return kept;
  }

  remove(url: string): void {
    this.held.delete(url);
    if (this.storedNames().includes(nameOf(url))) this.secrets.store?.set(nameOf(url), undefined);
    this.changed();
  }

  /** A token other than the `refused` one. Null if the user must sign in again. */
  tokenFor(url: string, refused: string): Promise<string | null> {
    const inTurn = this.turns.get(url) ?? pLimit(1);
    this.turns.set(url, inTurn);
    return inTurn(async () => {
      const known = this.read(url);
      if (!known) return null;
      const { access_token, refresh_token } = known.tokens;
      if (access_token !== refused && !(refresh_token && isRunningOut(known))) return access_token;
      const renewed = await (
        await import('../../../skills/mcp/oauth')
      )
        .renew(known)
        .catch((error: unknown) =>
          access_token !== refused && Date.now() < (known.expires_at ?? 0)
            ? known
            : fail('sign_in_failed', `The sign-in could not be renewed: ${toProblem(error).message}`),
        );
      // The user may have signed out, or in, meanwhile.
      if (this.read(url) === known && renewed !== known) {
        if (renewed) this.save(url, renewed);
        else this.remove(url);
      }
      return this.read(url)?.tokens.access_token ?? null;
    });
  }

  private storedNames(): string[] {
    return attempt(() => this.secrets.store?.names()) ?? [];
  }

  private read(url: string): Credentials | undefined {
    const stored = this.held.has(url) ? undefined : attempt(() => this.secrets.store?.get(nameOf(url)));
    if (stored) this.hold(url, JSON.parse(stored) as Credentials, true);
    return this.held.get(url)?.credentials;
  }

  private hold(url: string, credentials: Credentials, kept: boolean): void {
    const { access_token, refresh_token } = credentials.tokens;
    for (const value of [access_token, refresh_token]) if (value) this.secrets.conceal(value, 'MCP_TOKEN');
    this.held.set(url, { credentials, kept });
  }
}
