import { setTimeout as sleep } from 'node:timers/promises';
import { randomBytes } from 'node:crypto';
import { Dealer } from 'zeromq';
import { formatAddress } from '../../domain/addresses';
import { ProblemError, problem, toProblem } from '../../domain/problem';
import {
  BEAT_MS,
  type Hello,
  type KeyPair,
  SILENCE,
  WIRE_VERSION,
  type Welcome,
} from '../../protocol/frames/wire';
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';
import { Channel, pack } from './channel';
import { type Identity, passOf } from './keys';
import { NO_KEY } from './listener';
import { SOCKET_OPTIONS, unpack } from './packets';

const REDIAL_MS = 250;
const FAREWELL_MS = 200;
/** A listener that hangs up this often before the handshake is over has another key, or is no Muster. */
const STRANGE_HANG_UPS = 3;

export interface WireAddress {
  host: string;
  port: number;
  serverKey: string;
  keys: KeyPair;
}

export interface ClientEvents {
  welcome(welcome: Welcome): void;
  frame?(frame: unknown): void;
  /** Nothing has been heard for some time, or something has again. The session goes on. */
  cut?(isCut: boolean): void;
  /** Something listens there, but not with the key that was expected. */
  stranger?(): void;
  /** The session is over, and this client with it. */
  ended(cause: Problem): void;
}

/** How to reach a listener of the same data folder. */
export function localAddress({ server, user }: Identity, host: string, port: number): WireAddress {
  const anywhere: Record<string, string> = { '0.0.0.0': '127.0.0.1', localhost: '127.0.0.1', '::': '::1' };
  return { host: anywhere[host] ?? host, port, serverKey: server.publicKey, keys: user };
}

/** One session with a listener. It dials until it gets through, and again whenever the connection breaks. */
export class WireClient {
  private readonly routingId: string;
  private readonly channel: Channel;
  private readonly timer = setInterval(() => this.beat(), BEAT_MS);
  private socket?: Dealer;
  private redial?: NodeJS.Timeout;
  private welcomed = false;
  private isCut = false;
  private hangUps = 0;
  private closed = false;

  constructor(
    private readonly dial: WireAddress,
    private readonly hello: Hello,
    private readonly events: ClientEvents,
  ) {
    this.routingId = `${passOf(dial.keys.secretKey)}:${randomBytes(8).toString('hex')}`;
    this.channel = new Channel(
      (packet) => this.welcomed && this.transmit(packet),
      (frame) => events.frame?.(frame),
    );
    try {
      this.connect();
    } catch (error) {
      this.shut();
      const address = formatAddress(dial.host, dial.port);
      throw new ProblemError(problem('bad_input', `Cannot dial ${address}: ${toProblem(error).message}.`));
    }
  }

  send(frame: unknown): void {
    if (!this.closed) this.channel.send(frame);
  }

  /** Tells the listener, so that the agent's id is free at once. */
  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    if (this.welcomed) {
      this.transmit(pack({ type: 'end', problem: problem('cancelled', 'It left.') }));
      await sleep(FAREWELL_MS);
    }
    this.shut();
  }

  private shut(): void {
    this.closed = true;
    clearInterval(this.timer);
    clearTimeout(this.redial);
    this.socket?.close();
  }

  private end(cause: Problem): void {
    if (this.closed) return;
    this.shut();
    this.events.ended(cause);
  }

  /** After some faults ZeroMQ never dials again, so each connection has a socket of its own. */
  private connect(): void {
    const { host, port, serverKey, keys } = this.dial;
    const socket = new Dealer({
      ...SOCKET_OPTIONS,
      routingId: this.routingId,
      ipv6: host.includes(':'),
      immediate: true,
      connectTimeout: 3000,
      reconnectInterval: REDIAL_MS,
      maxMessageSize: MAX.frameBytes + 1024,
      curveServerKey: serverKey,
      curvePublicKey: keys.publicKey,
      curveSecretKey: keys.secretKey,
    });
    this.socket = socket;
    let through = false;
    socket.events.on('handshake', () => {
      through = true;
      this.hangUps = 0;
      if (!this.welcomed) this.beat();
    });
    socket.events.on('handshake:error:auth', () => this.end(NO_KEY));
    socket.events.on('disconnect', () => {
      if (this.closed || socket.closed) return;
      // What came just before the hang-up, such as its reason, is read first.
      clearTimeout(this.redial);
      this.redial = setTimeout(() => (socket.close(), this.connect()), REDIAL_MS);
      if (!through && ++this.hangUps === STRANGE_HANG_UPS) this.events.stranger?.();
    });
    socket.connect(`tcp://${formatAddress(host, port)}`);
    void this.receive(socket);
  }

  private async receive(socket: Dealer): Promise<void> {
    try {
      for await (const [bytes] of socket) if (bytes && !this.closed) this.take(bytes);
    } catch (error) {
      this.end(problem('bad_input', `The other side sent what cannot be read: ${toProblem(error).message}`));
    }
  }

  private take(bytes: Buffer): void {
    const packet = unpack(bytes);
    if (packet.type === 'end') this.end(packet.problem);
    else if (packet.type === 'welcome' && !this.welcomed) {
      this.welcomed = true;
      this.events.welcome(packet.welcome);
    } else if (this.welcomed && (packet.type === 'data' || packet.type === 'beat')) {
      this.noteCut(false);
      this.channel.receive(packet);
    }
  }

  private beat(): void {
    if (this.closed) return;
    if (!this.welcomed)
      return this.transmit(pack({ type: 'hello', version: WIRE_VERSION, hello: this.hello }));
    this.channel.beat();
    this.noteCut(this.channel.silence >= SILENCE.late);
  }

  private noteCut(isCut: boolean): void {
    if (isCut === this.isCut) return;
    this.isCut = isCut;
    this.events.cut?.(isCut);
  }

  private transmit(packet: string): void {
    if (this.socket?.closed === false) this.socket.send(packet).catch(() => undefined);
  }
}

/** Says hello, and gives the answer. It dials until there is one, or until `signal` aborts. */
export function sayHello(
  dial: WireAddress,
  hello: Hello,
  signal: AbortSignal,
  stranger?: () => void,
): Promise<Welcome> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const client = new WireClient(dial, hello, {
      welcome: (welcome) => (resolve(welcome), void client.close()),
      ended: (cause) => reject(new ProblemError(cause)),
      stranger,
    });
    signal.addEventListener('abort', () => (reject(signal.reason), void client.close()), { once: true });
  });
}
