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
import type { Context } from '../../feature';
import { type Invoke, serveHost } from './notice-relay';
import { type AgentKey, type ListenerRecord, type Records, isValid } from './records';
import { RemoteAgent } from './remote-agent';
import { editTeam, noPlaceFor, withProfile } from './team-edits';

const LOOK_AGAIN_MS = 100;
const PLACE_WAIT_MS = 2000;
/** An agent's session, and those of processes that want its place. */
const SESSIONS_PER_KEY = 4;

interface ReceptionParts {
  context: Context;
  records: Records;
  identity: Identity;
  invoke: Invoke;
  /** Brings the team's members and runs in step with its file. */
  refresh(): Promise<void>;
  /** For a registry: the edges that its lead's config brought. */
  wiring?: Edge[];
}

/** One team's listener: who may come in, and as whom. */
export class TeamListener implements AccessControl {
  private door?: WireListener;
  private readonly userHash: string;
  private readonly inTurn = pLimit(1);
  private readonly announced = new Map<string, string>();
  private unsubscribe?: () => void;

  private constructor(
    public listener: ListenerRecord,
    private readonly parts: ReceptionParts,
  ) {
    this.userHash = sha256(passOf(parts.identity.user.secretKey));
  }

  /** `prepare` runs once the port is had, and before anybody is greeted. */
  static async open(
    listener: ListenerRecord,
    parts: ReceptionParts,
    prepare?: () => Promise<void>,
  ): Promise<TeamListener> {
    const reception = new TeamListener(listener, parts);
    const door = await WireListener.open(listener.host, listener.port, parts.identity.server, reception);
    try {
      await prepare?.();
    } catch (error) {
      await door.close();
      throw error;
    }
    reception.door = door;
    reception.unsubscribe = parts.context.runtime.notices.subscribe((notice) => {
      if (notice.type === 'registry' && notice.team_path === listener.team_path) reception.announce();
    });
    return reception;
  }

  /** Takes up the keys as they are stored now. */
  reload(): void {
    const keys = this.parts.records.listener(this.listener.team_path)?.keys ?? [];
    this.listener = { ...this.listener, keys };
    this.door?.review();
  }

  async close(): Promise<void> {
    this.unsubscribe?.();
    await this.door?.close();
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

  async greet(pass: string, hello: Hello, line: WireSession): Promise<Admission> {
    const { context, invoke } = this.parts;
    const { team_path } = this.listener;
    if (!this.door) fail('not_found', 'The team is just starting.', { retryable: true });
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
      return { welcome: { team: '', team_path }, session: serveHost(context, team_path, line, invoke) };
    const { team } = await context.teams.read(team_path);
    if (hello.role === 'chat') {
      if (!team.lead) fail('not_found', 'No agent has joined this registry yet.', { retryable: true });
      return { welcome: { team: team.name, team_path, agent_id: team.lead } };
    }
    if (key && key.agent_id !== hello.agent_id)
      fail('not_permitted', `This key belongs to "${key.agent_id}", not to "${hello.agent_id}".`);
    const session = await this.seat(hello, own, line);
    return { welcome: { team: team.name, team_path: own ? team_path : undefined }, session };
  }

  private keyOf(pass: string): AgentKey | undefined {
    const hash = sha256(pass);
    return this.listener.keys.find((key) => key.pass_hash === hash && isValid(key));
  }

  /** Swaps an invitation for the agent's own key, whose secret half never leaves its machine. */
  private enrol({ agent_id }: AgentKey, public_key: string, pass_hash: string): void {
    const { context, records } = this.parts;
    const { team_path, keys } = this.listener;
    if (this.admits(public_key) || [this.userHash, ...keys.map((key) => key.pass_hash)].includes(pass_hash))
      fail('not_permitted', 'Enrol a new key of your own.');
    records.setKey(team_path, agent_id, { agent_id, public_key, pass_hash, issued_at: Date.now() });
    // Not `reload`, which would end the invitation's session before its welcome has gone out.
    this.listener = records.listener(team_path) ?? this.listener;
    context.runtime.notices.post({ type: 'network', team_path });
  }

  private guests(): RemoteAgent[] {
    const members = this.parts.context.runtime.crew.members(this.listener.team_path);
    return members.filter((member) => member instanceof RemoteAgent);
  }

  private guest(id: string): RemoteAgent | undefined {
    return this.guests().find(({ post }) => post.agent.id === id);
  }

  private async seat(profile: Profile, own: boolean, line: WireSession): Promise<Admission['session']> {
    const { context, refresh, wiring } = this.parts;
    const { team_path, host, port, keys } = this.listener;
    const id = profile.agent_id;
    if (own && keys.some(({ agent_id }) => agent_id === id))
      fail('duplicate_id', `Duplicate agent id: "${id}" belongs to an agent that was invited.`);
    await this.vacate(id);
    await this.inTurn(async () => {
      await editTeam(context.teams, team_path, (team) => withProfile(team, profile, own, wiring));
      await refresh();
    });
    // A host listens a moment before the run that it listens for has begun.
    for (let waited = 0; !this.guest(id); waited += LOOK_AGAIN_MS) {
      if (waited >= PLACE_WAIT_MS) noPlaceFor(id);
      await sleep(LOOK_AGAIN_MS, undefined, { ref: false });
    }
    let guest: RemoteAgent | undefined;
    return {
      opened: () => {
        const place = this.guest(id);
        // Two may have come at the same moment. The second comes again, and is then told why it cannot stay.
        if (!place || place.seat) noPlaceFor(id);
        guest = place;
        const address = `tcp://${formatAddress(host, port)}/${encodeURIComponent(id)}`;
        guest.sit({ line, profile, own, address });
        for (const other of this.guests())
          if (own && other !== guest && other.seat) line.channel.send(this.presenceOf(other));
      },
      frame: (frame) => guest?.receive(frame),
      beat: () => guest?.watch(),
      ended: (cause) => guest?.leave(cause),
    };
  }

  /** Whoever has the id keeps it if it is still heard. One that was killed could not say so, and falls silent. */
  private async vacate(id: string): Promise<void> {
    const seat = this.guest(id)?.seat;
    const before = seat?.line.channel.liveBeats ?? 0;
    while (seat && this.guest(id)?.seat === seat) {
      const { silence, liveBeats } = seat.line.channel;
      if (liveBeats >= before + 3) fail('duplicate_id', `Duplicate agent id: "${id}" is online already.`);
      if (silence >= SILENCE.replaceable)
        seat.line.end(problem('duplicate_id', `Another process has taken the place of "${id}".`));
      else await sleep(LOOK_AGAIN_MS);
    }
  }

  private presenceOf(guest: RemoteAgent): RemoteFrame {
    const { agent_id, name, status, capabilities } = guest.entry();
    return { type: 'teammate', agent_id, name, status, skills: capabilities.slice(1).map((one) => one.name) };
  }

  /** Tells the user's own agents who has come and gone. */
  private announce(): void {
    const guests = this.guests();
    for (const guest of guests) {
      const { id } = guest.post.agent;
      const before = this.announced.get(id);
      if (before === guest.status || (before === undefined && !guest.seat)) continue;
      this.announced.set(id, guest.status);
      for (const { seat } of guests)
        if (seat?.own && seat !== guest.seat) seat.line.channel.send(this.presenceOf(guest));
    }
  }
}
