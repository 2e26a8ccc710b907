import { Dealer } from 'zeromq';
import type { AgentFrame, EngineFrame, FrameOf, Ticket } from '../protocol/frames/agent';
import { MAX } from '../protocol/limits';
import { Requests } from '../rpc/requests';
import { encodeAgentFrame } from './frames';
import { Outbox, framesIn } from './outbox';

type Delivery = Exclude<EngineFrame, { type: 'result' }>;

/** An agent's end of the bus. */
export class Link {
  private readonly socket: Dealer;
  private readonly outbox: Outbox;
  private readonly requests = new Requests();

  constructor({ endpoint, key }: Pick<Ticket, 'endpoint' | 'key'>, deliver: (frame: Delivery) => void) {
    this.socket = new Dealer({ routingId: key, sendTimeout: 0, linger: 0 });
    this.outbox = new Outbox((message) => this.socket.send(message));
    this.socket.connect(endpoint);
    void this.receive(deliver);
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

  private async receive(deliver: (frame: Delivery) => void): Promise<void> {
    for await (const [bytes] of this.socket) {
      for (const text of bytes ? framesIn(bytes) : []) {
        const frame = JSON.parse(text) as EngineFrame;
        if (frame.type === 'result') this.requests.settle(frame.id, frame.result);
        else deliver(frame);
      }
    }
  }
}
