import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findCredentials } from '@napi-rs/keyring';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cliDriver, cliWithTeam } from '../kit/cli-driver';
import { startTeam } from '../kit/engine-driver';
import { CLI } from '../kit/paths';
import { type Script, call } from '../kit/scripted-model';
import { canStartKeyring, startKeyring } from '../kit/servers/keyring';
import { KNOWN_CLIENT, startOAuthMcp } from '../kit/servers/oauth-mcp';

const NO_KEYRING = { DBUS_SESSION_BUS_ADDRESS: 'disabled:' };
const agents = [{ id: 'lead', skills: ['tracker'] }];
const script: Script = ({ results, tools }) =>
  results[0] ?? (tools.includes('whoami') ? [call('whoami')] : 'No tool');

async function tracker() {
  const server = await startOAuthMcp();
  onTestFinished(() => server.close());
  return server;
}

/** The tokens that stand in the clear in some file below `folder`. */
function leakedTo(folder: string, tokens: string[]): string[] {
  const texts = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  return tokens.filter((token) => texts.some((text) => text.includes(token)));
}

test.runIf(canStartKeyring)('hosts share a sign-in through the keyring, and renew it in turn', async () => {
  const server = await tracker();
  const keyring = await startKeyring();
  onTestFinished(() => keyring.close());
  vi.stubEnv('DBUS_SESSION_BUS_ADDRESS', keyring.address);
  const first = await startTeam({ agents, mcp_servers: { tracker: { url: server.url } } }, script);
  const cli = cliDriver();
  const muster = (args: string[], env = {}) =>
    cli.launch(process.execPath, [CLI, ...args], { MUSTER_HOME: first.home, ...env });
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
  expect(await first.api.call('sign_in.finish', which)).toEqual({ server: 'tracker' });
  expect(findCredentials('Muster')).toHaveLength(1);
  expect((await muster(['run', first.path, 'Go']).ended).stdout).toBe('Ada, with [secret]\n');
  const locked = await muster(['run', first.path, 'Go'], NO_KEYRING).ended;
  expect(locked.stderr).toContain('No keyring can be opened here');
  await muster(['sign-out', first.path, 'tracker']).ended;
  expect([await first.api.call('sign_in.list', which), findCredentials('Muster')]).toEqual([[], []]);

  const host = await first.openHost();
  await host.api.call('team.activate', { path: first.path });
  const signing = muster(['sign-in', first.path, 'tracker']);
  await fetch(await signing.shows('stderr', /\n(http:\S+)\n/));
  expect((await signing.ended).code).toBe(0);
  expect((await host.run()).answer).toBe('Ada, with [secret]');
  // An agent and another host both meet the refusal, and the refresh token works once.
  server.access.clear();
  const [run, fault] = await Promise.all([host.run(), faultIn(first)]);
  expect([run.answer, fault]).toEqual(['Ada, with [secret]', undefined]);
  expect(leakedTo(join(first.home, 'sign-ins'), server.issued)).toEqual([]);

  server.access.clear();
  server.isDown = true;
  expect(JSON.stringify((await host.run()).events)).toContain('could not be renewed');
  server.isDown = false;
  expect((await host.run()).answer).toBe('Ada, with [secret]');

  server.access.clear();
  server.refresh.clear();
  expect(JSON.stringify((await host.run()).events)).toContain('needs you to sign in');
  expect([await host.api.call('sign_in.list', which), findCredentials('Muster')]).toEqual([[], []]);

  expect(server.issued.filter((token) => JSON.stringify(first.model.calls).includes(token))).toEqual([]);
  await Promise.all([first.engine.close(), host.engine.close()]);
  expect(leakedTo(first.home, server.issued)).toEqual([]);
});

test.runIf(process.platform === 'linux')(
  'with no keyring, a registered client signs in for one command',
  async () => {
    const server = await tracker();
    const oauth = { client_id: KNOWN_CLIENT.client_id, client_secret: '${env:CLIENT_SECRET}' };
    const cli = await cliWithTeam(script, { agents, mcp_servers: { tracker: { url: server.url, oauth } } });
    const refused = cli.launch(process.execPath, [CLI, 'sign-in', 'team.yaml', 'tracker'], {
      ...NO_KEYRING,
      CLIENT_SECRET: 'any',
    });
    expect(await refused.ended).toMatchObject({
      stderr: expect.stringMatching(/^.*No keyring[^]*--sign-in/),
    });
    const run = cli.launch(process.execPath, [CLI, 'run', 'team.yaml', 'Go', '--sign-in', 'tracker'], {
      ...NO_KEYRING,
      CLIENT_SECRET: KNOWN_CLIENT.client_secret,
    });
    await fetch(await run.shows('stderr', /\n(http:\S+)\n/));
    expect(await run.ended).toMatchObject({ code: 0, stdout: 'Ada, with [secret]\n' });
    expect(run.output.stderr).toContain('only until this command ends. No keyring');
    expect(leakedTo(cli.home, server.issued)).toEqual([]);
  },
);
