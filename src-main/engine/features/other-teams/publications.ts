// This host's listeners: one for each team that it publishes, and an inner one for calls between the user's teams.
// The SDK is loaded when the first one opens.
import pLimit from 'p-limit';
import type { Keyring } from '../../../a2a/keys';
import type { ListenerOptions, Offer } from '../../../a2a/server/contracts';
import { derivedId } from '../../../bus/ids';
import { fail } from '../../../domain/problem';
import type { Listen } from '../../../protocol/frames/outside';
import { Problem } from '../../../protocol/problem';
import type { Listener } from '../../../rpc/http-listener';
import { Offers, profileOf, teamProfileOf } from './offers';
import type { Parts } from './parts';

export class Publications {
  /** Why a team that the app should publish is not published. */
  readonly faults = new Map<string, Problem>();
  private readonly offers: Offers;
  private readonly published = new Map<string, Listener>();
  /** The agents behind the inner listener, by the name in their address. */
  private readonly targets = new Map<string, { team_path: string; id: string }>();
  private inner?: Promise<{ listener: Listener; key: string }>;
  private readonly inTurn = pLimit(1);
  private closed = false;

  constructor(private readonly parts: Parts) {
    this.offers = new Offers(parts);
  }

  urlOf(teamPath: string): string | undefined {
    return this.published.get(teamPath)?.url;
  }

  /** Gives the port. A team that is published already moves to the new address. */
  publish(teamPath: string, wanted: Listen, allow?: string[]): Promise<number> {
    const { store, teams } = this.parts;
    const offer = async (name?: string): Promise<Offer | undefined> => {
      const document = await teams.readRunnable(teamPath);
      const { agents, lead } = document.team;
      const agent = agents.find(({ id, public: isPublic }) =>
        name === undefined ? id === lead : isPublic && id.toLowerCase() === name.toLowerCase(),
      );
      if (!agent) return undefined;
      const profile = name === undefined ? teamProfileOf(document, agent) : profileOf(document.team, agent);
      return this.offers.of(document, agent, profile, allow);
    };
    return this.inTurn(async () => {
      await this.shut(teamPath);
      const listener = await this.open(
        (keyId) => store.callers.key(teamPath, keyId),
        { inner: false, offer },
        wanted,
      );
      this.published.set(teamPath, listener);
      return listener.port;
    });
  }

  unpublish(teamPath: string): Promise<void> {
    return this.inTurn(() => this.shut(teamPath));
  }

  /** Where an agent of one of the user's teams can be called, and the key that tokens for it are signed with. */
  async innerAddress(team_path: string, id: string): Promise<{ url: string; key: string }> {
    const name = derivedId(team_path, id);
    this.targets.set(name, { team_path, id });
    this.inner ??= this.inTurn(() => this.openInner());
    const { listener, key } = await this.inner.catch((error: unknown) => {
      this.inner = undefined;
      throw error;
    });
    return { url: `${listener.url}/agents/${name}`, key };
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.inTurn(() => undefined);
    const inner = await this.inner?.catch(() => undefined);
    await Promise.all([...this.published.values(), inner?.listener].map((listener) => listener?.close()));
  }

  /** Its key is new with each start, and never leaves the engine. */
  private async openInner(): Promise<{ listener: Listener; key: string }> {
    const { newKey, publicHalfOf } = await import('../../../a2a/keys');
    const key = newKey();
    const { key_id, public_key } = publicHalfOf(key);
    const offer = async (name = ''): Promise<Offer | undefined> => {
      const target = this.targets.get(name);
      const document = target && (await this.parts.teams.readRunnable(target.team_path));
      const agent = document?.team.agents.find(({ id }) => id === target?.id);
      return document && agent && this.offers.of(document, agent, profileOf(document.team, agent));
    };
    const find: Keyring['find'] = (keyId) => (keyId === key_id ? { name: 'own', public_key } : undefined);
    return { listener: await this.open(find, { inner: true, offer }, {}), key };
  }

  private async open(
    find: Keyring['find'],
    what: Pick<ListenerOptions, 'inner' | 'offer'>,
    wanted: Listen,
  ): Promise<Listener> {
    if (this.closed) fail('run_not_active', 'Muster is closing.');
    const { listen } = await import('../../../a2a/server/listener');
    const spend: Keyring['spend'] = (tokenId, forgetAt) =>
      this.parts.store.callers.spendToken(tokenId, forgetAt);
    return listen({ ...what, api: this.parts.api, keyring: { find, spend } }, wanted);
  }

  private async shut(teamPath: string): Promise<void> {
    const listener = this.published.get(teamPath);
    this.published.delete(teamPath);
    await listener?.close();
  }
}
