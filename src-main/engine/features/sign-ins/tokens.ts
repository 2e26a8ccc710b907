import { fail, resultOf, toProblem } from '../../../domain/problem';
import type { Problem } from '../../../protocol/problem';
import type { Credentials } from '../../../skills/mcp/oauth';
import type { Secrets } from '../../agents/secrets';
import type { KeptSignIns } from './kept';

/** A token is renewed this long before its end, or at half of its life if that is later. */
const MARGIN_MS = 60_000;

function needsRenewal({ tokens, expires_at = Infinity }: Credentials, refused: string): boolean {
  const margin = Math.min(MARGIN_MS, (tokens.expires_in ?? 0) * 500);
  return tokens.access_token === refused || Boolean(tokens.refresh_token && Date.now() > expires_at - margin);
}

/** The user's sign-ins, by the server's address. One that cannot be kept is held in memory, and never written. */
export class Tokens {
  private readonly held = new Map<string, { credentials: Credentials; cause: Problem }>();

  constructor(
    private readonly kept: KeptSignIns,
    private readonly secrets: Secrets,
    private readonly changed: () => void,
  ) {}

  /** It does not open the keyring. */
  has(url: string): boolean {
    return this.held.has(url) || this.kept.has(url);
  }

  whyNotKept(url: string): Problem | undefined {
    return this.held.get(url)?.cause;
  }

  /** Read each time, since another host may have renewed or ended it. */
  async read(url: string): Promise<Credentials | undefined> {
    const credentials = this.held.get(url)?.credentials ?? (await this.kept.read(url));
    if (credentials) this.conceal(credentials);
    return credentials;
  }

  save(url: string, credentials: Credentials): Promise<void> {
    return this.kept.inTurn(url, () => this.put(url, credentials));
  }

  remove(url: string): Promise<void> {
    return this.kept.inTurn(url, () => this.forget(url));
  }

  /** A token other than the `refused` one. Null if the user must sign in again. */
  async tokenFor(url: string, refused: string): Promise<string | null> {
    let known = await this.read(url);
    if (known && needsRenewal(known, refused))
      known = await this.kept.inTurn(url, () => this.renewed(url, refused));
    return known?.tokens.access_token ?? null;
  }

  private async renewed(url: string, refused: string): Promise<Credentials | undefined> {
    const known = await this.read(url);
    if (!known || !needsRenewal(known, refused)) return known;
    const { renew } = await import('../../../skills/mcp/oauth');
    const renewed = await renew(known).catch((error: unknown) =>
      known.tokens.access_token !== refused && Date.now() < (known.expires_at ?? 0)
        ? known
        : fail('sign_in_failed', `The sign-in could not be renewed: ${toProblem(error).message}`),
    );
    if (renewed !== known) await (renewed ? this.put(url, renewed) : this.forget(url));
    return renewed;
  }

  private async put(url: string, credentials: Credentials): Promise<void> {
    this.conceal(credentials);
    const written = await resultOf(() => this.kept.write(url, credentials));
    if (written.ok) this.held.delete(url);
    else this.held.set(url, { credentials, cause: written.problem });
  }

  private async forget(url: string): Promise<void> {
    this.held.delete(url);
    await this.kept.remove(url);
    this.changed();
  }

  private conceal({ tokens }: Credentials): void {
    for (const value of [tokens.access_token, tokens.refresh_token])
      if (value) this.secrets.conceal(value, 'MCP_TOKEN');
  }
}
