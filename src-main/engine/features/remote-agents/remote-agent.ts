import type { WireSession } from '../../../bus/remote/listener';
import { parseOrRefuse } from '../../../bus/remote/packets';
import { fail, problem, toProblem } from '../../../domain/problem';
import { nameOf } from '../../../domain/team/agents';
import { ModelSlots } from '../../../models/slots';
import {
  AgentFrame,
  type Brief,
  type CallName,
  type ChatTurn,
  type EngineFrame,
} from '../../../protocol/frames/agent';
import type { AgentStatus, RegistryEntry } from '../../../protocol/frames/registry';
import { type Profile, type RemoteBrief, type RemoteFrame, SILENCE } from '../../../protocol/frames/wire';
import { MAX } from '../../../protocol/limits';
import type { Problem } from '../../../protocol/problem';
import type { InstanceOwner, AgentInstance, AgentSpec } from '../../agents/instance';
import { withoutRemoteFiles } from './remote-files';

const MAX_HISTORY_CHARS = 1_000_000;
/** An agent that waits for its team dials several times a second, so one that has not come by then is not there. */
const ARRIVAL_MS = 4000;

/**
 * The calls that a remote agent may make, so that one added later is refused until somebody decides otherwise. A helper
 * would run here without its parent's model and skills, and other calls hand out credentials.
 */
const ALLOWED_CALLS = new Set<CallName>([
  'accept',
  'reply',
  'send',
  'status',
  'begin_step',
  'finish_step',
  'authorize',
  'read_private',
  'search',
  'resolve',
  'broadcast',
  'close_vote',
  'read_notes',
  'write_note',
  'set_plan',
  'set_stage',
  'warn',
]);

interface Connection {
  session: WireSession;
  profile: Profile;
  /** It has the user's own key, and so runs on this machine. */
  own: boolean;
  address: string;
}

/** A long chat must not make every task too large to send. */
function latest(history: ChatTurn[]): ChatTurn[] {
  let room = MAX_HISTORY_CHARS;
  const cut = history.findLastIndex(
    ({ prompt, answer, work = '' }) => (room -= prompt.length + work.length + (answer?.length ?? 0)) < 0,
  );
  return history.slice(cut + 1);
}

/** Lists what goes out, so that a field added to the brief later stays here until somebody decides otherwise. */
function remoteBriefOf(brief: Brief, own: boolean): RemoteBrief {
  const { id, name, description, instructions, reach, abilities } = brief.agent;
  const { delegates, handoffs, topics, started_on, history, inbox, steps } = brief;
  return {
    agent: {
      id,
      name,
      description,
      instructions,
      reach,
      abilities: abilities?.filter((one) => !['helpers', 'project', 'memory'].includes(one)),
    },
    delegates,
    handoffs,
    topics,
    started_on,
    written_by_others: own ? brief.written_by_others : [],
    seen_files: own ? brief.seen_files : undefined,
    history: latest(history),
    inbox,
    steps,
    workspace: own ? brief.skills.setup.workspace : undefined,
    attachments: own ? brief.skills.setup.attachments : undefined,
    local_only: own ? brief.skills.setup.local_only : undefined,
  };
}

/** The place of an agent that somebody else starts. Its tasks wait while it is empty, or while the link is cut. */
export class RemoteAgent implements AgentInstance {
  status: AgentStatus = 'starting';
  load = 0;
  connection?: Connection;
  private sessions = 0;
  private openCalls = 0;
  private readonly slots = new ModelSlots();
  private readonly arrival = setTimeout(() => this.become('offline'), ARRIVAL_MS);

  constructor(
    public spec: AgentSpec,
    private readonly host: InstanceOwner,
  ) {}

  get mayKnowWork(): boolean {
    return this.connection?.own === true;
  }

  get isRegistering(): boolean {
    return this.status === 'starting';
  }

  /** Another machine's 127.0.0.1 is not this one's, so only the user's own agents share the engine's lines. */
  get modelQueue(): AgentInstance['modelQueue'] {
    const { servers: [base_url = 'own', ...pool] = [], concurrency = 1 } =
      this.connection?.profile.model ?? {};
    return {
      slots: this.connection?.own ? undefined : this.slots,
      model: { base_url, pool: pool.length > 0 ? pool : undefined, concurrency },
    };
  }

  get peer(): AgentInstance['peer'] {
    const { connection } = this;
    return connection && { send: (frame) => this.sendOn(connection, frame) };
  }

  entry(): RegistryEntry {
    const { team, agent } = this.spec;
    const { status, load, connection } = this;
    const role = { name: agent.id, description: agent.description ?? '' };
    return {
      agent_id: agent.id,
      replica: 0,
      name: nameOf(agent),
      team,
      address: connection?.address ?? '',
      capabilities: [role, ...(connection?.profile.skills ?? [])],
      status,
      load,
      restarts: Math.max(0, this.sessions - 1),
      pid: null,
      payment_address: agent.payment_address,
      remote: connection && (connection.own ? 'standalone' : 'invited'),
    };
  }

  /** A task that is too large throws, and so fails. A result that is too large becomes the call's failure. */
  private sendOn(connection: Connection, frame: EngineFrame): void {
    const send = (sent: RemoteFrame): void => connection.session.channel.send(this.host.hide(sent));
    if (frame.type === 'configure' || frame.type === 'stop_command') return;
    if (frame.type === 'task') return send({ ...frame, brief: remoteBriefOf(frame.brief, connection.own) });
    if (frame.type === 'result' && connection === this.connection) this.openCalls -= 1;
    try {
      send(frame);
    } catch (error) {
      const cause = toProblem(error);
      if (frame.type === 'result') send({ ...frame, result: { ok: false, problem: cause } });
      else this.host.log(this, 'error', cause.message);
    }
  }

  reassign(spec: AgentSpec): void {
    this.spec = spec;
  }

  /** It loads its own skills. */
  configure(): void {}

  async stop(): Promise<void> {
    this.connection?.session.end(problem('session_lost', 'The team was closed.', { retryable: true }));
    clearTimeout(this.arrival);
    this.host.changed(this);
  }

  connect(connection: Connection): void {
    this.connection = connection;
    this.sessions += 1;
    this.openCalls = 0;
    this.host.log(this, 'info', `Joined from ${connection.own ? 'this' : 'another'} machine.`);
    this.become('online');
  }

  receive(sent: unknown): void {
    const frame = parseOrRefuse(AgentFrame, sent);
    this.watch();
    if (frame.type === 'call' && ++this.openCalls > MAX.openCalls)
      fail('limit_reached', `At most ${MAX.openCalls} calls may wait for their results.`);
    if (frame.type === 'log') this.host.log(this, frame.level, frame.text.slice(0, MAX.logLineChars));
    else if (frame.type === 'call' && !ALLOWED_CALLS.has(frame.name)) {
      const refused = problem('not_permitted', `An agent that runs by itself may not call ${frame.name}.`);
      this.peer?.send({ type: 'result', id: frame.id, result: { ok: false, problem: refused } });
    } else if (frame.type === 'call')
      this.host.work(this, this.connection?.own ? frame : withoutRemoteFiles(frame));
    else if (frame.type === 'delta') this.host.work(this, frame);
  }

  /** Silence takes nothing from it: when the link heals, what it did meanwhile arrives, and is not done again. */
  watch(): void {
    const silence = this.connection?.session.channel.silence ?? 0;
    const status =
      silence >= SILENCE.offline ? 'offline' : silence >= SILENCE.late ? 'unresponsive' : 'online';
    if (status === this.status) return;
    if (status === 'unresponsive') this.host.log(this, 'warn', 'The link is cut.');
    if (status === 'online') this.host.log(this, 'info', 'The link is back.');
    this.become(status);
    if (status === 'offline') this.host.silent(this);
  }

  leave(cause: Problem): void {
    this.connection = undefined;
    this.host.log(this, 'warn', `Its session ended. ${cause.message.slice(0, MAX.logLineChars)}`);
    this.become('offline');
    this.host.lost(this, 'its session ended');
  }

  private become(status: AgentStatus): void {
    clearTimeout(this.arrival);
    this.status = status;
    this.host.changed(this);
    // Also when it is offline, so that its waiting tasks say so, or go to a backup.
    if (status === 'online' || !this.connection) this.host.online(this);
  }
}
