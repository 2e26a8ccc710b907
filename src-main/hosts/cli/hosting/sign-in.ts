import { resolve } from 'node:path';
import { Option } from 'commander';
import { fail, refuseIf } from '../../../domain/problem';
import type { Api, Input, TeamDocument } from '../../../protocol/api';
import type { SignIn } from '../../../protocol/commands/sign-ins';
import { collect } from '../options';
import { tell } from '../output';
import { openToRun } from '../runs/open';

export const signInOption = (): Option =>
  new Option(
    '--sign-in <server>',
    'first sign in to this MCP server, in a browser; may be repeated',
  ).argParser(collect);

async function inBrowser(api: Api, which: Input<'sign_in.begin'>): Promise<SignIn> {
  const { team_path, server } = which;
  const url = await api.call('sign_in.begin', which);
  tell(`To sign in to ${server}, open this address in a browser on this machine:\n${url}`);
  return api.call('sign_in.finish', { team_path, server });
}

/** For `--sign-in`, which also works where there is no keyring. */
export async function signIn(api: Api, documents: TeamDocument[], servers: string[] = []): Promise<void> {
  for (const server of servers) {
    const having = documents.filter(({ team }) => Object.hasOwn(team.mcp_servers ?? {}, server));
    if (having.length === 0) fail('not_found', `There is no MCP server "${server}" to sign in to.`);
    for (const { path: team_path } of having) {
      if ((await api.call('sign_in.list', { team_path })).some((one) => one.server === server)) continue;
      const { not_kept } = await inBrowser(api, { team_path, server });
      tell(`Signed in to ${server}${not_kept ? `, only until this command ends. ${not_kept.message}` : '.'}`);
    }
  }
}

export async function signInToKeep(api: Api, file: string, server: string): Promise<void> {
  const { path: team_path } = await openToRun(api, file);
  refuseIf((await inBrowser(api, { team_path, server, must_keep: true })).not_kept);
  tell(`Signed in to ${server}, for the app and for every command.`);
}

export async function signOut(api: Api, file: string, server: string): Promise<void> {
  await api.call('sign_in.remove', { team_path: resolve(file), server });
  tell(`Signed out of ${server}.`);
}
