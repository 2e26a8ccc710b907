import { Option } from 'commander';
import { fail } from '../../../domain/problem';
import type { Api, TeamDocument } from '../../../protocol/api';
import { collect } from '../options';
import { tell } from '../output';

export const signInOption = (): Option =>
  new Option(
    '--sign-in <server>',
    'first sign in to this MCP server, in a browser; may be repeated',
  ).argParser(collect);

/** Only the app can open the keyring, so such a sign-in lasts as long as the command. */
export async function signIn(api: Api, documents: TeamDocument[], servers: string[] = []): Promise<void> {
  for (const server of servers) {
    const having = documents.filter(({ team }) => Object.hasOwn(team.mcp_servers ?? {}, server));
    if (having.length === 0) fail('not_found', `There is no MCP server "${server}" to sign in to.`);
    for (const { path: team_path } of having) {
      if ((await api.call('sign_in.list', { team_path })).some((one) => one.server === server)) continue;
      const url = await api.call('sign_in.begin', { team_path, server });
      tell(`To sign in to ${server}, open this address in a browser on this machine:\n${url}`);
      await api.call('sign_in.finish', { team_path, server });
      tell(`Signed in to ${server}, until this command ends.`);
    }
  }
}
