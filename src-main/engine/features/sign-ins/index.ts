// Holds the tokens of MCP servers, and renews them under a file lock, since a refresh token may work only once and
// hosts share it. It opens the keyring with `@napi-rs/keyring`, as the command line has no `safeStorage`. A connection
// asks for its access token on loopback, with a key for that one server. The bus would not do, since servers are also
// listed outside any task.
import { attempt } from '../../../domain/attempt';
import { fail, valueOf } from '../../../domain/problem';
import { mapValues } from '../../../domain/record';
import type { SignIn } from '../../../protocol/commands/sign-ins';
import { type McpServer, OAuthSettings } from '../../../protocol/team/team';
import type { Core } from '../../core';
import type { Feature, Prefixed } from '../../feature';
import type { SignInTry } from './browser-return';
import { KeptSignIns } from './kept';
import { TokenServer } from './token-server';
import { Tokens } from './tokens';

interface Parts extends Pick<Core, 'home' | 'secrets' | 'teams'> {
  skillsChanged(): void;
}

const urlOf = ({ url, command }: McpServer): string | undefined =>
  command === undefined && typeof url === 'string' && URL.canParse(url) ? new URL(url).href : undefined;

/** OAuth for MCP servers. A sign-in belongs to a server's address, and serves every trusted team that names it. */
export function signIns({ home, secrets, teams, skillsChanged }: Parts): Feature<Prefixed<'sign_in'>> {
  const kept = new KeptSignIns(home);
  const tokens = new Tokens(kept, secrets, skillsChanged);
  const tokenServer = new TokenServer(tokens);
  const tries = new Map<string, Promise<SignInTry>>();

  /** Another host may have signed in since this one started. */
  async function serveKept(): Promise<void> {
    if (tokenServer.isOpen || !kept.hasAny()) return;
    await tokenServer.open();
    skillsChanged();
  }
  // It listens before any command has read a team's file.
  if (kept.hasAny()) tokenServer.open().catch(() => undefined);

  async function find({ team_path, server: name }: { team_path: string; server: string }) {
    const { mcp_servers = {} } = (await teams.readTrusted(team_path)).team;
    if (!Object.hasOwn(mcp_servers, name))
      fail(
        'not_found',
        `The team has no MCP server "${name}". It has ${Object.keys(mcp_servers).join(', ') || 'none'}.`,
      );
    const server = secrets.resolve(mcp_servers[name]!);
    const url = urlOf(server) ?? fail('bad_input', `The MCP server ${name} has no url to sign in at.`);
    return { url, settings: OAuthSettings.parse(server.oauth ?? {}) };
  }

  async function endTry(url: string): Promise<void> {
    const last = tries.get(url);
    tries.delete(url);
    await last?.then(
      (one) => one.cancel(),
      () => undefined,
    );
  }

  return {
    commands: {
      async 'sign_in.list'({ team_path }) {
        const { team, trusted } = await teams.read(team_path);
        await serveKept();
        const found: SignIn[] = [];
        for (const [server, settings] of Object.entries((trusted && team.mcp_servers) || {})) {
          const url = attempt(() => urlOf(secrets.resolve(settings)));
          if (url && (await tokens.read(url).catch(() => undefined)))
            found.push({ server, not_kept: tokens.whyNotKept(url) });
        }
        return found;
      },

      async 'sign_in.begin'(input) {
        const { url, settings } = await find(input);
        if (input.must_keep) await kept.requireKeyring();
        const begun = Promise.all([import('./browser-return'), endTry(url)]).then(([{ beginSignIn }]) =>
          beginSignIn(url, settings, async (credentials) => {
            await tokenServer.open();
            tokenServer.revoke(url);
            await tokens.save(url, credentials);
            skillsChanged();
          }),
        );
        tries.set(url, begun);
        return (await begun).url;
      },

      async 'sign_in.finish'(input) {
        const { url } = await find(input);
        const begun = tries.get(url) ?? fail('not_found', 'No sign-in has begun.');
        valueOf(await (await begun).outcome);
        return { server: input.server, not_kept: tokens.whyNotKept(url) };
      },

      async 'sign_in.remove'(input) {
        const { url } = await find(input);
        await endTry(url);
        await tokens.remove(url);
        return null;
      },
    },

    beforeStart: serveKept,
    beforeResume: serveKept,

    // A team's file cannot name a source, and an agent has no use for the client's secret.
    skillSetup: ({ mcp_servers }) => ({
      mcp_servers: mapValues(mcp_servers, (given) => {
        const server = { ...given };
        delete server.token_source;
        delete server.oauth;
        const url = urlOf(server);
        const token_source = url !== undefined && tokens.has(url) && tokenServer.sourceFor(url);
        return token_source ? { ...server, token_source } : server;
      }),
    }),

    async close() {
      tokenServer.close();
      await Promise.all([...tries.keys()].map(endTry));
    },
  };
}
