// The bus between the engine and the processes that it starts: its two ends, and how frames travel between them.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Dealer, Router } from 'zeromq';
import type { AgentFrame, EngineFrame, FrameOf, Ticket } from '../protocol/frames/agent';
import { MAX } from '../protocol/limits';
import type { Result } from '../protocol/problem';
import { Requests } from '../rpc/requests';
import { decodeAgentFrame, encodeAgentFrame } from './frames';

const RETRY_MS = 5;
const BATCH_CHARS = 64 * 1024;

/** The frames of one ZeroMQ message. */
export const framesIn = (message: Buffer): string[] => message.toString().split('\n');

/**
 * Sends frames of JSON to one peer in order. Those that are pushed together share a ZeroMQ message, a line each, and
 * so wake the peer once. The socket must have a send time-out of 0: such a send never stays pending, which is what
 * makes overlapping sends throw EBUSY, and a full peer gives EAGAIN, to be tried again here.
 */
export class Outbox {
  /** The size of the frames that the socket has not taken yet. */
  backlog = 0;
  private queue: string[] = [];
  private draining = false;
  private closed = false;

  constructor(private readonly transmit: (message: string) => Promise<void>) {}

  push(frame: string): void {
    if (this.closed) return;
    const last = this.queue.at(-1);
    const fits = last !== undefined && last.length + frame.length < BATCH_CHARS;
    if (fits) this.queue[this.queue.length - 1] = `${last}\n${frame}`;
    else this.queue.push(frame);
    this.backlog += frame.length + Number(fits);
    if (this.draining) return;
    this.draining = true;
    // From within a promise job, this runs once all the jobs that follow from it have.
    process.nextTick(() => void this.drain());
  }

  close(): void {
    this.closed = true;
    this.queue = [];
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      for (const message of this.queue.splice(0)) {
        while (!this.closed && !(await this.attempt(message))) await sleep(RETRY_MS);
        this.backlog -= message.length;
      }
    }
    this.draining = false;
  }

  /** A peer that is full or gone is waited for. The supervisor decides when it is dead, and closes this. */
  private async attempt(message: string): Promise<boolean> {
    try {
      await this.transmit(message);
      return true;
    } catch {
      return false;
    }
  }
}

/** One admitted process. */
export interface Peer {
  key: string;
  send(frame: EngineFrame): void;
  revoke(): void;
}

/** What an agent sends about a task. Its other frames are about its process. */
export type WorkFrame = FrameOf<'call' | 'delta' | 'output'>;

const isWork = (frame: AgentFrame): frame is WorkFrame =>
  frame.type === 'call' || frame.type === 'delta' || frame.type === 'output';

type Receiver = (frame: Result<AgentFrame>) => void;

/** The engine's end of the bus. A peer's routing id is a secret key; frames under any other id are never read. */
export class Hub {
  private readonly receivers = new Map<string, Receiver>();

  private constructor(
    private readonly socket: Router,
    readonly endpoint: string,
  ) {}

  static async open(): Promise<Hub> {
    const socket = new Router({
      mandatory: true,
      handover: true,
      sendTimeout: 0,
      linger: 0,
      maxMessageSize: MAX.frameBytes,
    });
    await socket.bind('tcp://127.0.0.1:*');
    const hub = new Hub(socket, socket.lastEndpoint ?? '');
    void hub.receive();
    return hub;
  }

  /** `hear` is told of every frame, and of each that is refused. `work` then takes those about tasks. */
  admit(hear: Receiver, work?: (frame: WorkFrame) => void): Peer {
    const key = randomBytes(32).toString('hex');
    const outbox = new Outbox((message) => this.socket.send([key, message]));
    this.receivers.set(key, (frame) => {
      hear(frame);
      if (frame.ok && isWork(frame.value)) work?.(frame.value);
    });
    return {
      key,
      send: (frame) => outbox.push(JSON.stringify(frame)),
      revoke: () => {
        this.receivers.delete(key);
        outbox.close();
      },
    };
  }

  close(): void {
    this.socket.close();
  }

  private async receive(): Promise<void> {
    for await (const [key, bytes] of this.socket) {
      const id = String(key);
      if (!bytes || !this.receivers.has(id)) continue;
      for (const frame of framesIn(bytes)) this.receivers.get(id)?.(decodeAgentFrame(frame));
    }
  }
}

/** Who takes each type of frame that the engine sends unasked. */
export type Receivers = {
  [Frame in Exclude<EngineFrame, { type: 'result' }> as Frame['type']]: (frame: Frame) => void;
};

/** An agent's end of the bus. */
export class Link {
  private readonly socket: Dealer;
  private readonly outbox: Outbox;
  private readonly requests = new Requests();

  constructor({ endpoint, key }: Pick<Ticket, 'endpoint' | 'key'>) {
    this.socket = new Dealer({ routingId: key, sendTimeout: 0, linger: 0 });
    this.outbox = new Outbox((message) => this.socket.send(message));
    this.socket.connect(endpoint);
  }

  /** Log lines are the one thing that an agent sends without waiting, so they give way while the engine is behind. */
  send(frame: AgentFrame): void {
    if (frame.type === 'log' && this.outbox.backlog > MAX.logBacklogBytes) return;
    this.outbox.push(encodeAgentFrame(frame));
  }

  /** The engine answers every call, with a failure if the task is taken away first. One that cannot be sent throws at once. */
  call(call: Omit<FrameOf<'call'>, 'type' | 'id'>): Promise<unknown> {
    return this.requests.call((id) => this.send({ type: 'call', id, ...call }));
  }

  close(): void {
    this.outbox.close();
    this.socket.close();
  }

  /** No frame is read before this, and it goes on until the link is closed. */
  async listen(receivers: Partial<Receivers>): Promise<void> {
    for await (const [bytes] of this.socket) {
      for (const text of bytes ? framesIn(bytes) : []) {
        const frame = JSON.parse(text) as EngineFrame;
        if (frame.type === 'result') this.requests.settle(frame.id, frame.result);
        else receivers[frame.type]?.(frame as never);
      }
    }
  }
}
