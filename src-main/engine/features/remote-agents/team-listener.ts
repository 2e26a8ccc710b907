import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type Identity, passOf, sha256 } from '../../../bus/remote/keys';
import {
  type AccessControl,
  type Admission,
  WireListener,
  type WireSession,
} from '../../../bus/remote/listener';
import { formatAddress } from '../../../domain/addresses';
import { fail, problem } from '../../../domain/problem';
import { type Hello, type Profile, type RemoteFrame, SILENCE } from '../../../protocol/frames/wire';
import { MAX } from '../../../protocol/limits';
import type { Edge } from '../../../protocol/team/team';
import { serveHost } from './host-link';
import type { Parts } from './parts';
import { type AgentKey, type ListenerRecord, isValid } from './records';
import { RemoteAgent } from './remote-agent';
import { editTeam, noPlaceFor, withProfile } from './team-edits';

const LOOK_AGAIN_MS = 100;
const PLACE_WAIT_MS = 2000;
/** An agent's session, and those of processes that want its place. */
const SESSIONS_PER_KEY = 4;

interface ListenerParts extends Parts {
  identity: Identity;
  /** For a registry: the edges that its lead's config brought. */
  wiring?: Edge[];
}

/** One team's listener: who may come in, and as whom. */
export class TeamListener implements AccessControl {
  private wire?: WireListener;
  private readonly userHash: string;
  private readonly inTurn = pLimit(1);
  private readonly announced = new Map<string, string>();
  private unsubscribe?: () => void;

  private constructor(
    public listener: ListenerRecord,
    private readonly parts: ListenerParts,
  ) {
    this.userHash = sha256(passOf(parts.identity.user.secretKey));
  }

  /** `prepare` runs once the port is had, and before anybody is greeted. */
  static async open(
    listener: ListenerRecord,
    parts: ListenerParts,
    prepare?: () => Promise<void>,
  ): Promise<TeamListener> {
    const listening = new TeamListener(listener, parts);
    const wire = await WireListener.open(listener.host, listener.port, parts.identity.server, listening);
    try {
      await prepare?.();
    } catch (error) {
      await wire.close();
      throw error;
    }
    listening.wire = wire;
    listening.unsubscribe = parts.notices.subscribe((notice) => {
      if (notice.type === 'registry' && notice.team_path === listener.team_path) listening.announce();
    });
    return listening;
  }

  /** Takes up the keys as they are stored now. */
  reload(): void {
    const keys = this.parts.records.listener(this.listener.team_path)?.keys ?? [];
    this.listener = { ...this.listener, keys };
    this.wire?.review();
  }

  async close(): Promise<void> {
    this.unsubscribe?.();
    await this.wire?.close();
  }

  admits(publicKey: string): boolean {
    return (
      publicKey === this.parts.identity.user.publicKey ||
      this.listener.keys.some((key) => key.public_key === publicKey && isValid(key))
    );
  }

  allowance(pass: string): number {
    if (sha256(pass) === this.userHash) return 2 * MAX.agents;
    return this.keyOf(pass) ? SESSIONS_PER_KEY : 0;
  }

  async greet(pass: string, hello: Hello, session: WireSession): Promise<Admission> {
    const { parts } = this;
    const { team_path } = this.listener;
    if (!this.wire) fail('not_found', 'The team is just starting.', { retryable: true });
    const key = this.keyOf(pass);
    const own = sha256(pass) === this.userHash;
    const roles = own ? ['agent', 'host', 'chat'] : [key?.expires_at === undefined ? 'agent' : 'enrol'];
    if (!roles.includes(hello.role) || (!own && !key))
      fail('not_permitted', `This key may not take the role "${hello.role}".`);
    if (hello.role === 'enrol') {
      if (key) this.enrol(key, hello.public_key, sha256(hello.pass));
      return { welcome: { team: '' } };
    }
    if (hello.role === 'host')
      return { welcome: { team: '', team_path }, session: serveHost(parts, team_path, session) };
    const { team } = await parts.teams.read(team_path);
    if (hello.role === 'chat') {
      if (!team.lead) fail('not_found', 'No agent has joined this registry yet.', { retryable: true });
      return { welcome: { team: team.name, team_path, agent_id: team.lead } };
    }
    if (key && key.agent_id !== hello.agent_id)
      fail('not_permitted', `This key belongs to "${key.agent_id}", not to "${hello.agent_id}".`);
    return {
      welcome: { team: team.name, team_path: own ? team_path : undefined },
      session: await this.connect(hello, own, session),
    };
  }

  private keyOf(pass: string): AgentKey | undefined {
    const hash = sha256(pass);
    return this.listener.keys.find((key) => key.pass_hash === hash && isValid(key));
  }

  /** Swaps an invitation for the agent's own key, whose secret half never leaves its machine. */
  private enrol({ agent_id }: AgentKey, public_key: string, pass_hash: string): void {
    const { notices, records } = this.parts;
    const { team_path, keys } = this.listener;
    if (this.admits(public_key) || [this.userHash, ...keys.map((key) => key.pass_hash)].includes(pass_hash))
      fail('not_permitted', 'Enrol a new key of your own.');
    records.setKey(team_path, agent_id, { agent_id, public_key, pass_hash, issued_at: Date.now() });
    // Not `reload`, which would end the invitation's session before its welcome has gone out.
    this.listener = records.listener(team_path) ?? this.listener;
    notices.post({ type: 'network', team_path });
  }

  private remoteAgents(): RemoteAgent[] {
    const instances = this.parts.agents.instances(this.listener.team_path);
    return instances.filter((instance) => instance instanceof RemoteAgent);
  }

  private remoteAgent(id: string): RemoteAgent | undefined {
    return this.remoteAgents().find(({ spec }) => spec.agent.id === id);
  }

  private async connect(profile: Profile, own: boolean, session: WireSession): Promise<Admission['session']> {
    const { teams, openTeam, wiring } = this.parts;
    const { team_path, host, port, keys } = this.listener;
    const id = profile.agent_id;
    if (own && keys.some(({ agent_id }) => agent_id === id))
      fail('duplicate_id', `Duplicate agent id: "${id}" belongs to an agent that was invited.`);
    await this.freeId(id);
    await this.inTurn(async () => {
      await editTeam(teams, team_path, (team) => withProfile(team, profile, own, wiring));
      await openTeam.refresh(team_path);
    });
    // A host listens a moment before the run that it listens for has begun.
    for (let waited = 0; !this.remoteAgent(id); waited += LOOK_AGAIN_MS) {
      if (waited >= PLACE_WAIT_MS) noPlaceFor(id);
      await sleep(LOOK_AGAIN_MS, undefined, { ref: false });
    }
    let agent: RemoteAgent | undefined;
    return {
      opened: () => {
        const place = this.remoteAgent(id);
        // Two may have come at the same moment. The second comes again, and is then told why it cannot stay.
        if (!place || place.connection) noPlaceFor(id);
        agent = place;
        const address = `tcp://${formatAddress(host, port)}/${encodeURIComponent(id)}`;
        agent.connect({ session, profile, own, address });
        for (const other of this.remoteAgents())
          if (own && other !== agent && other.connection) session.channel.send(this.presenceOf(other));
      },
      frame: (frame) => agent?.receive(frame),
      beat: () => agent?.watch(),
      ended: (cause) => agent?.leave(cause),
    };
  }

  /** Whoever has the id keeps it if it is still heard. One that was killed could not say so, and falls silent. */
  private async freeId(id: string): Promise<void> {
    const connection = this.remoteAgent(id)?.connection;
    const before = connection?.session.channel.liveBeats ?? 0;
    while (connection && this.remoteAgent(id)?.connection === connection) {
      const { silence, liveBeats } = connection.session.channel;
      if (liveBeats >= before + 3) fail('duplicate_id', `Duplicate agent id: "${id}" is online already.`);
      if (silence >= SILENCE.replaceable)
        connection.session.end(problem('duplicate_id', `Another process has taken the place of "${id}".`));
      else await sleep(LOOK_AGAIN_MS);
    }
  }

  private presenceOf(agent: RemoteAgent): RemoteFrame {
    const { agent_id, name, status, capabilities } = agent.entry();
    return { type: 'teammate', agent_id, name, status, skills: capabilities.slice(1).map((one) => one.name) };
  }

  /** Tells the user's own agents who has come and gone. */
  private announce(): void {
    const agents = this.remoteAgents();
    for (const agent of agents) {
      const { id } = agent.spec.agent;
      const before = this.announced.get(id);
      if (before === agent.status || (before === undefined && !agent.connection)) continue;
      this.announced.set(id, agent.status);
      for (const { connection } of agents)
        if (connection?.own && connection !== agent.connection)
          connection.session.channel.send(this.presenceOf(agent));
    }
  }
}
