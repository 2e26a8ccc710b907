// `muster start` and `muster registry`.
import { hostname, networkInterfaces } from 'node:os';
import { localAddress } from '../../../bus/remote/client';
import { type Identity, identityOf, passOf } from '../../../bus/remote/keys';
import { WireListener } from '../../../bus/remote/listener';
import { formatAddress } from '../../../domain/addresses';
import { ProblemError, fail, refuseIf, toProblem } from '../../../domain/problem';
import type { Api, Input } from '../../../protocol/api';
import type { Welcome } from '../../../protocol/frames/wire';
import { type Address, readStandalone } from '../../../team-files/standalone';
import { dataFolder } from '../../home';
import type { WithEngine } from '../host';
import { openToRun } from '../runs/open';
import { rejoin } from './join';
import { logTeam, say } from './log';
import { aborted, serveTeam, untilEnded } from './serve-team';

const CHAT_SESSIONS = 16;
const RECENT_RUNS = 20;

function isThisMachine(host: string): boolean {
  const own = Object.values(networkInterfaces()).flatMap((entries) => entries?.map(({ address }) => address));
  return (
    /^127\.[\d.]+$/.test(host) ||
    ['localhost', '0.0.0.0', '::', '::1', hostname().toLowerCase(), ...own].includes(host)
  );
}

/** Says which setting names a port that is taken. */
async function naming<T>(hint: string, listening: Promise<T>): Promise<T> {
  return listening.catch((error: unknown) => {
    const cause = toProblem(error);
    throw new ProblemError(cause.code === 'port_in_use' ? { ...cause, hint } : cause);
  });
}

/** The agent's own port. It only tells the same user's `muster chat` which agent this is, and in which team. */
function listenForChat(
  { host, port }: Address,
  { server, user }: Identity,
  who: () => Welcome,
): Promise<WireListener> {
  return WireListener.open(host, port, server, {
    admits: (publicKey) => publicKey === user.publicKey,
    allowance: (pass) => (pass === passOf(user.secretKey) ? CHAT_SESSIONS : 0),
    greet: (_pass, { role }) =>
      role === 'chat'
        ? { welcome: who() }
        : fail('bad_input', `Port ${port} is an agent's own port, not a registry's.`),
  });
}

async function tellOfInterrupted(api: Api, team: string): Promise<void> {
  for (const { run_id, team_path, status } of await api.call('run.list', { limit: RECENT_RUNS }))
    if (team_path === team && (status === 'interrupted' || status === 'paused'))
      say(`Run ${run_id} has not ended. To continue: muster resume ${run_id}`);
}

async function hostRegistry(api: Api, input: Input<'network.host'>, hint: string): Promise<void> {
  const { team_path } = await naming(hint, api.call('network.host', input));
  say(`The registry listens on ${formatAddress(input.host, input.port)}. Its team is ${team_path}`);
  logTeam(api, team_path);
  await tellOfInterrupted(api, team_path);
}

export interface StartOptions {
  config: string;
  workspace?: string;
}

export async function startAgent(
  withEngine: WithEngine,
  buildFolder: string,
  { config: file, workspace }: StartOptions,
): Promise<void> {
  const config = await readStandalone(file);
  const { agent, own, registry, edges, team, notes } = config;
  const { host, port, hosted } = registry;
  for (const note of notes) say(`Warning: ${note}`);
  if (!hosted && !isThisMachine(host)) return rejoin(config, buildFolder, workspace);

  const identity = identityOf(dataFolder());
  const place = `the registry at ${formatAddress(host, port)}`;
  let welcome: Welcome | undefined;
  const who = (): Welcome =>
    welcome
      ? { ...welcome, agent_id: agent.id }
      : fail('registry_down', `${agent.id} is waiting for ${place}.`, { retryable: true });

  await untilEnded(async (signal) => {
    // A registry on the agent's own port answers for its lead.
    const chatListener =
      own && !(hosted && own.port === port)
        ? await naming(`Change collaboration.port in ${file}.`, listenForChat(own, identity, who))
        : undefined;
    const chatPort = own?.port ?? (hosted ? port : undefined);
    const serve = (): Promise<void> => {
      if (chatPort) say(`To talk to ${agent.id}: muster chat --port ${chatPort}`);
      return serveTeam(config, {
        buildFolder,
        workspace,
        own: true,
        dial: localAddress(identity, host, port),
        place,
        wrongKeyHint: 'A registry with another data folder (MUSTER_HOME) admits agents only by invitation.',
        quiet: hosted,
        signal,
        onWelcome: (now) => (welcome = now),
      });
    };
    try {
      if (!hosted) return await serve();
      await withEngine(async (api) => {
        const hint = `Change the registry's port in ${file}, or point at that registry with registry_url.`;
        await hostRegistry(api, { host, port, lead: agent.id, edges, limits: team.limits }, hint);
        await serve();
      });
    } finally {
      await chatListener?.close();
    }
  });
}

export interface RegistryOptions extends Address {
  team?: string;
}

/** Keeps a team open, so that its invited agents can join before any run, and stay between runs. */
async function hostTeam(api: Api, file: string): Promise<void> {
  const { path: team_path } = await openToRun(api, file);
  await api.call('team.activate', { path: team_path });
  const status = await api.call('network.status', { team_path });
  if (!status || status.keys.length === 0 || status.registry)
    fail('bad_input', 'Nobody is invited to this team.', { command: `muster invite ${file} AGENT` });
  refuseIf(status.problem);
  if (status.listening !== 'here')
    fail('port_in_use', `Port ${status.port} is in use: another Muster process listens for this team.`);
  say(`The team listens on ${formatAddress(status.host, status.port)}.`);
  logTeam(api, team_path);
  await tellOfInterrupted(api, team_path);
}

export async function runRegistry(api: Api, { host, port, team }: RegistryOptions): Promise<void> {
  await untilEnded(async (signal) => {
    await (team ? hostTeam(api, team) : hostRegistry(api, { host, port }, 'Choose another with --port.'));
    await aborted(signal);
  });
}
