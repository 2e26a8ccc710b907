import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { SecretStore } from '../../src-main/engine/agents/secrets';
import { cliWithTeam } from '../kit/cli-driver';
import { startTeam } from '../kit/engine-driver';
import { CLI } from '../kit/paths';
import { type Script, call } from '../kit/scripted-model';
import { KNOWN_CLIENT, startOAuthMcp } from '../kit/servers/oauth-mcp';

const agents = [{ id: 'lead', skills: ['tracker'] }];
const script: Script = ({ results, tools }) =>
  results[0] ?? (tools.includes('whoami') ? [call('whoami')] : 'No tool');

async function tracker() {
  const server = await startOAuthMcp();
  onTestFinished(() => server.close());
  return server;
}

test('a sign-in is kept in the keyring, renewed, and never in the journal', async () => {
  const server = await tracker();
  const keyring = new Map<string, string>();
  const secretStore: SecretStore = {
    problem: () => undefined,
    names: () => [...keyring.keys()],
    get: (name) => keyring.get(name),
    set: (name, value) => void (value === undefined ? keyring.delete(name) : keyring.set(name, value)),
  };
  const first = await startTeam({ agents, mcp_servers: { tracker: { url: server.url } } }, script, {
    engine: { secretStore },
  });
  const which = { team_path: first.path, server: 'tracker' };
  const faultIn = async ({ api }: Pick<typeof first, 'api'>) =>
    (await api.call('skill.list', { team_path: first.path, wanted: ['tracker'] })).faults[0]?.problem;
  expect(await faultIn(first)).toMatchObject({ code: 'sign_in_needed' });

  server.denies = true;
  await fetch(await first.api.call('sign_in.begin', which));
  await expect(first.api.call('sign_in.finish', which)).rejects.toThrow('access_denied');
  server.denies = false;
  const page = await first.api.call('sign_in.begin', which);
  expect(
    (await fetch(`${new URL(page).searchParams.get('redirect_uri')}?code=mine&state=guessed`)).status,
  ).toBe(400);
  expect(await (await fetch(page)).text()).toContain('You are signed in');
  expect(await first.api.call('sign_in.finish', which)).toEqual({ server: 'tracker', kept: true });
  expect((await first.api.call('secret.list', {})).names).toEqual([]);
  await first.engine.close();

  const host = await first.openHost();
  await host.api.call('team.activate', { path: first.path });
  expect((await host.run()).answer).toBe('Ada, with [secret]');
  // The agent and the engine both meet the refusal, and the refresh token works once.
  server.access.clear();
  const [run, fault] = await Promise.all([host.run(), faultIn(host)]);
  expect([run.answer, fault]).toEqual(['Ada, with [secret]', undefined]);
  expect([...keyring.values()]).toEqual([expect.stringContaining([...server.refresh][0]!)]);

  server.access.clear();
  server.isDown = true;
  expect(JSON.stringify((await host.run()).events)).toContain('could not be renewed');
  server.isDown = false;
  expect((await host.run()).answer).toBe('Ada, with [secret]');

  server.access.clear();
  server.refresh.clear();
  expect(JSON.stringify((await host.run()).events)).toContain('needs you to sign in');
  expect([await host.api.call('sign_in.list', which), keyring.size]).toEqual([[], 0]);

  const stored = readdirSync(first.home).filter((name) => name.startsWith('journal'));
  const written = [
    ...stored.map((name) => readFileSync(join(first.home, name), 'latin1')),
    JSON.stringify(first.model.calls),
  ];
  expect(server.issued.filter((token) => written.some((text) => text.includes(token)))).toEqual([]);
});

test('a command signs in as a registered client, for as long as it runs', async () => {
  const server = await tracker();
  const oauth = { client_id: KNOWN_CLIENT.client_id, client_secret: '${env:CLIENT_SECRET}' };
  const cli = await cliWithTeam(script, { agents, mcp_servers: { tracker: { url: server.url, oauth } } });
  const run = cli.launch(process.execPath, [CLI, 'run', 'team.yaml', 'Go', '--sign-in', 'tracker'], {
    CLIENT_SECRET: KNOWN_CLIENT.client_secret,
  });
  await fetch(await run.shows('stderr', /\n(http:\S+)\n/));
  expect(await run.ended).toMatchObject({ code: 0, stdout: 'Ada, with [secret]\n' });
});
