import { randomBytes } from 'node:crypto';
import { Router } from 'zeromq';
import type { AgentFrame, EngineFrame } from '../protocol/frames/agent';
import { MAX } from '../protocol/limits';
import type { Result } from '../protocol/problem';
import { decodeAgentFrame } from './frames';
import { Outbox, framesIn } from './outbox';

/** One admitted process. */
export interface Peer {
  key: string;
  send(frame: EngineFrame): void;
  revoke(): void;
}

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

  admit(receiver: Receiver): Peer {
    const key = randomBytes(32).toString('hex');
    const outbox = new Outbox((message) => this.socket.send([key, message]));
    this.receivers.set(key, receiver);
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
