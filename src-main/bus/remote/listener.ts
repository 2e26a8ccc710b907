import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { Context, Reply, Router } from 'zeromq';
import { formatAddress } from '../../domain/addresses';
import { fail, problem, toProblem } from '../../domain/problem';
import {
  BEAT_MS,
  Hello,
  type KeyPair,
  type Packet,
  WIRE_VERSION,
  type Welcome,
} from '../../protocol/frames/wire';
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';
import { Channel, pack } from './channel';
import { toZ85 } from './keys';
import { SOCKET_OPTIONS, parseOrRefuse, unpack } from './packets';

const ROUTING_ID = /^([\da-f]{64}):[\w-]{1,64}$/;
/** Time for the last packets to leave. */
const FAREWELL_MS = 100;

/** A session, as `AccessControl` is given it. */
export interface WireSession {
  readonly channel: Channel;
  end(cause: Problem): void;
}

export interface Admission {
  welcome: Welcome;
  /** Without these, the welcome is the whole answer, and no session is kept. */
  session?: {
    /** The welcome is on its way, so frames may follow. */
    opened(): void;
    /** A frame that makes this throw ends the session. */
    frame(frame: unknown): void;
    beat(): void;
    ended(cause: Problem): void;
  };
}

export interface AccessControl {
  admits(publicKey: string): boolean;
  /** How many sessions this pass may have at once: none, if it is unknown. */
  allowance(pass: string): number;
  /** Rejects with the reason for a refusal. */
  greet(pass: string, hello: Hello, session: WireSession): Promise<Admission> | Admission;
}

interface Session extends WireSession {
  pass: string;
  /** Unset until its hello has been accepted. */
  admission?: Admission;
}

export const NO_KEY = problem('key_refused', 'The team does not know this key, or has revoked it.');
const NO_SESSION = problem('session_lost', 'The team no longer has this session.', { retryable: true });
const CLOSING = problem('session_lost', 'The team has stopped listening.', { retryable: true });

/** A listener for peers that the engine did not start. It speaks CURVE only, and only with keys that it is told of. */
export class WireListener {
  // A context of its own gives it its own key checker and I/O thread, so a flood here does not slow the local bus.
  private readonly context = new Context({ blocky: false });
  private readonly checker = new Reply({ context: this.context, linger: 0 });
  private readonly socket: Router;
  private readonly sessions = new Map<string, Session>();
  /** What each pass has sent since the last beat. */
  private readonly spent = new Map<string, { packets: number; bytes: number }>();
  private timer?: NodeJS.Timeout;
  private closed = false;

  private constructor(
    keys: KeyPair,
    host: string,
    private readonly access: AccessControl,
  ) {
    this.socket = new Router({
      ...SOCKET_OPTIONS,
      context: this.context,
      ipv6: host.includes(':'),
      handover: true,
      maxMessageSize: MAX.frameBytes + 1024,
      receiveHighWaterMark: 64,
      curveServer: true,
      curveSecretKey: keys.secretKey,
      zapDomain: 'muster',
    });
  }

  static async open(host: string, port: number, keys: KeyPair, access: AccessControl): Promise<WireListener> {
    const listener = new WireListener(keys, host, access);
    // Without a checker, CURVE takes any client key. So that is there first.
    await listener.checker.bind('inproc://zeromq.zap.01');
    try {
      await listener.socket.bind(`tcp://${formatAddress(host === 'localhost' ? '127.0.0.1' : host, port)}`);
    } catch (error) {
      listener.socket.close();
      listener.checker.close();
      if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE')
        fail('port_in_use', `Port ${port} is in use.`, { retryable: true });
      fail('bad_input', `Cannot listen on ${formatAddress(host, port)}: ${toProblem(error).message}.`);
    }
    listener.timer = setInterval(() => listener.beat(), BEAT_MS);
    void listener.check();
    void listener.receive();
    return listener;
  }

  /** Ends the sessions of keys that are no longer known. */
  review(): void {
    for (const session of this.sessions.values())
      if (this.access.allowance(session.pass) === 0) session.end(NO_KEY);
  }

  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.timer);
    const told = this.sessions.size > 0;
    for (const session of this.sessions.values()) session.end(CLOSING);
    if (told) await sleep(FAREWELL_MS);
    this.socket.close();
    this.checker.close();
  }

  private async check(): Promise<void> {
    for await (const [version = '', id = '', , , , mechanism, key] of this.checker) {
      const known = String(mechanism) === 'CURVE' && key?.length === 32 && this.access.admits(toZ85(key));
      if (!this.checker.closed) await this.checker.send([version, id, known ? '200' : '400', '', '', '']);
    }
  }

  private async receive(): Promise<void> {
    for await (const [sender, bytes, extra] of this.socket) {
      if (sender && bytes && !this.closed) this.take(sender, bytes, extra !== undefined);
      await breathe();
    }
  }

  private take(sender: Buffer, bytes: Buffer, hasMore: boolean): void {
    const id = sender.toString();
    const pass = ROUTING_ID.exec(id)?.[1] ?? '';
    const allowance = this.access.allowance(pass);
    if (!this.mayRead(allowance > 0 ? pass : '', bytes.length)) return;
    try {
      if (allowance === 0) return this.transmit(sender, pack({ type: 'end', problem: NO_KEY }));
      if (hasMore) fail('bad_input', 'A packet is one message of one part.');
      this.handle(id, pass, unpack(bytes));
    } catch (error) {
      this.end(id, toProblem(error, 'bad_input'));
    }
  }

  /** What is over the rate is dropped unread. An honest peer sends it again, so it is only slowed. */
  private mayRead(pass: string, bytes: number): boolean {
    const spent = this.spent.get(pass) ?? { packets: 0, bytes: 0 };
    this.spent.set(pass, { packets: spent.packets + 1, bytes: spent.bytes + bytes });
    return spent.packets < MAX.packetsPerSecond && spent.bytes < MAX.bytesPerSecond;
  }

  private handle(id: string, pass: string, packet: Packet): void {
    const session = this.sessions.get(id);
    if (packet.type === 'end') return this.forget(id, packet.problem);
    if (packet.type === 'welcome') fail('bad_input', 'Only the team sends a welcome.');
    if (packet.type !== 'hello')
      return session?.admission ? session.channel.receive(packet) : this.end(id, NO_SESSION);
    if (session?.admission)
      return this.transmit(id, pack({ type: 'welcome', welcome: session.admission.welcome }));
    if (session) return;
    if (packet.version < 1 || packet.version > WIRE_VERSION)
      fail('bad_input', `This team speaks versions 1 to ${WIRE_VERSION} of the wire, not ${packet.version}.`);
    const open = [...this.sessions.values()].filter((one) => one.pass === pass);
    if (open.length >= this.access.allowance(pass))
      fail('limit_reached', 'This key has too many sessions.', { retryable: true });
    void this.greet(id, pass, parseOrRefuse(Hello, packet.hello));
  }

  private async greet(id: string, pass: string, hello: Hello): Promise<void> {
    const isOpen = (): boolean => this.sessions.get(id) === session;
    const session: Session = {
      pass,
      channel: new Channel(
        (packet) => isOpen() && this.transmit(id, packet),
        (frame) => session.admission?.session?.frame(frame),
      ),
      end: (cause) => isOpen() && this.end(id, cause),
    };
    this.sessions.set(id, session);
    try {
      const admission = await this.access.greet(pass, hello, session);
      if (!isOpen()) return;
      this.transmit(id, pack({ type: 'welcome', welcome: admission.welcome }));
      if (!admission.session) return void this.sessions.delete(id);
      session.admission = admission;
      admission.session.opened();
    } catch (error) {
      session.end(toProblem(error));
    }
  }

  private beat(): void {
    this.spent.clear();
    for (const { admission, channel, end } of this.sessions.values()) {
      if (!admission) continue;
      channel.beat();
      admission.session?.beat();
      if (channel.backlog > MAX.backlogBytes)
        end(problem('too_large', 'Too much was sent that was never confirmed.', { retryable: true }));
    }
  }

  private end(id: string, cause: Problem): void {
    this.transmit(id, pack({ type: 'end', problem: cause }));
    this.forget(id, cause);
  }

  private forget(id: string, cause: Problem): void {
    const session = this.sessions.get(id);
    this.sessions.delete(id);
    session?.admission?.session?.ended(cause);
  }

  private transmit(to: string | Buffer, packet: string): void {
    if (!this.socket.closed) this.socket.send([to, packet]).catch(() => undefined);
  }
}
