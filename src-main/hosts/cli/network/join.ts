// `muster join`: an agent's side of an invitation.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { curveKeyPair } from 'zeromq';
import { z } from 'zod';
import { sayHello } from '../../../bus/remote/client';
import {
  decodeInvitation,
  fingerprintOf,
  keyPairOf,
  networkFolder,
  passOf,
  readKeyFile,
  sha256,
  writeKeyFile,
} from '../../../bus/remote/keys';
import { formatAddress } from '../../../domain/addresses';
import { fail, toProblem } from '../../../domain/problem';
import { Invitation, KeyPair } from '../../../protocol/frames/wire';
import { TEAM_VERSION } from '../../../protocol/team/team';
import { type Standalone, parseAddress, readStandalone } from '../../../team-files/standalone';
import { dataFolder } from '../../home';
import { oneLine } from '../output';
import { say } from './log';
import { serveTeam, untilEnded, withoutRepeats } from './serve-team';

const RETRY_MS = 500;
const QUIET_WAIT_MS = 1500;
const WRONG_KEY_HINT = 'Check the address, or ask for a new invitation.';

/** What this machine keeps of an invitation. */
const Membership = Invitation.omit({ secret_key: true, expires_at: true }).extend({
  keys: KeyPair,
  /** When the team first took these keys. */
  joined_at: z.number().optional(),
  config: z.string(),
});
type Membership = z.infer<typeof Membership>;

type Config = Pick<Standalone, 'path' | 'agent' | 'team'>;

export interface JoinOptions {
  config?: string;
  address?: string;
  workspace?: string;
}

const joinedFolder = (): string => join(networkFolder(dataFolder()), 'joined');

const placeOf = ({ team, host, port }: Membership): string =>
  `the team "${oneLine(team, 60)}" at ${formatAddress(host, port)}`;

/** With no config, it is a plain agent on this machine's default model, in a folder of its own. */
function plainConfig(id: string, folder: string): Config {
  const agent = { id };
  const team = {
    version: TEAM_VERSION,
    name: id,
    lead: id,
    agents: [agent],
    edges: [],
  } satisfies Config['team'];
  return { path: join(folder, 'config.yml'), agent, team };
}

async function enrol(member: Membership, { secret_key }: Invitation, signal: AbortSignal): Promise<void> {
  const { host, port, server_key, keys } = member;
  const dial = { host, port, serverKey: server_key, keys: keyPairOf(secret_key) };
  const hello = { role: 'enrol' as const, public_key: keys.publicKey, pass: passOf(keys.secretKey) };
  const state = withoutRepeats();
  const waiting = setTimeout(() => state(`Waiting for ${placeOf(member)}.`), QUIET_WAIT_MS);
  const onWrongKey = (): void =>
    state(`Something other than ${placeOf(member)} listens there. ${WRONG_KEY_HINT}`);
  try {
    for (;;) {
      const cause = await sayHello(dial, hello, signal, onWrongKey).then(() => undefined, toProblem);
      // A refusal may mean that an earlier try got through, and only its answer was lost. The own key shows which.
      if (!cause?.retryable) return signal.throwIfAborted();
      await sleep(RETRY_MS);
    }
  } finally {
    clearTimeout(waiting);
  }
}

async function serveAs(
  member: Membership,
  config: Config,
  buildFolder: string,
  workspace: string | undefined,
  signal: AbortSignal,
  onJoined?: () => void,
): Promise<void> {
  const { host, port, server_key, keys, agent_id } = member;
  try {
    await serveTeam(
      { ...config, agent: { ...config.agent, id: agent_id } },
      {
        buildFolder,
        workspace,
        own: false,
        dial: { host, port, serverKey: server_key, keys },
        place: placeOf(member),
        wrongKeyHint: WRONG_KEY_HINT,
        signal,
        onWelcome: (welcome) => welcome && onJoined?.(),
      },
    );
  } catch (error) {
    if (toProblem(error).code !== 'key_refused') throw error;
    const cause = member.joined_at
      ? `The key of ${agent_id} has been revoked.`
      : 'This invitation has been used, revoked or replaced, or has run out.';
    fail('key_refused', cause, { hint: 'Ask for a new invitation.' });
  }
}

export async function joinTeam(text: string, buildFolder: string, options: JoinOptions): Promise<void> {
  const invitation = decodeInvitation(text);
  const { secret_key, expires_at, ...named } = invitation;
  const id = sha256(secret_key).slice(0, 16);
  const file = join(joinedFolder(), `${id}.json`);
  const known = readKeyFile(file, Membership);
  if (!known && Date.now() > expires_at)
    fail('bad_input', `This invitation ran out on ${new Date(expires_at).toLocaleString()}.`, {
      hint: 'Ask for a new one.',
    });
  const address =
    options.address &&
    (parseAddress(options.address, named.port) ?? fail('bad_input', '--address is HOST or HOST:PORT.'));
  const read = options.config === undefined ? undefined : await readStandalone(options.config);
  for (const note of read?.notes ?? []) say(`Warning: ${note}`);
  const config = read ?? plainConfig(named.agent_id, join(dataFolder(), 'workspaces', `guest-${id}`));

  // Stored before it is enrolled, so that no crash leaves the team with a key that nobody has.
  const member: Membership = { ...named, keys: curveKeyPair(), ...known, ...address, config: config.path };
  writeKeyFile(file, member);
  await untilEnded(async (signal) => {
    if (!member.joined_at) await enrol(member, invitation, signal);
    await serveAs(member, config, buildFolder, options.workspace, signal, () => {
      if (member.joined_at) return;
      member.joined_at = Date.now();
      writeKeyFile(file, member);
      say(
        `Its key has the fingerprint ${fingerprintOf(member.keys.publicKey)}. The same command joins again.`,
      );
    });
  });
}

/** For a config whose registry is on another machine: joins with the key that it last got. */
export async function rejoin(config: Standalone, buildFolder: string, workspace?: string): Promise<void> {
  const { host, port } = config.registry;
  const names = existsSync(joinedFolder()) ? readdirSync(joinedFolder()) : [];
  const [member] = names
    .flatMap((name) => (name.endsWith('.json') && readKeyFile(join(joinedFolder(), name), Membership)) || [])
    .filter((one) => one.config === config.path && one.joined_at)
    .toSorted((a, b) => (b.joined_at ?? 0) - (a.joined_at ?? 0));
  if (!member)
    fail(
      'bad_input',
      `The registry at ${formatAddress(host, port)} is on another machine, and needs a key.`,
      {
        hint: `There, run "muster invite ${port} ${config.agent.id}", and then here the command that it prints, with --config.`,
      },
    );
  await untilEnded((signal) => serveAs({ ...member, host, port }, config, buildFolder, workspace, signal));
}
