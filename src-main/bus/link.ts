import { Dealer } from 'zeromq';
import { ProblemError } from '../domain/problem';
import type { AgentFrame, EngineFrame, FrameOf, Ticket } from '../protocol/frames/agent';
import { MAX } from '../protocol/limits';
import type { Result } from '../protocol/problem';
import { encodeAgentFrame } from './frames';
import { Outbox, framesIn } from './outbox';

type Delivery = Exclude<EngineFrame, { type: 'result' }>;

/** An agent's end of the bus. */
export class Link {
  private readonly socket: Dealer;
  private readonly outbox: Outbox;
  private readonly pending = new Map<number, (result: Result<unknown>) => void>();
  private lastId = 0;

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
    const id = ++this.lastId;
    this.send({ type: 'call', id, ...call });
    return new Promise((resolve, reject) =>
      this.pending.set(id, (result) =>
        result.ok ? resolve(result.value) : reject(new ProblemError(result.problem)),
      ),
    );
  }

  close(): void {
    this.outbox.close();
    this.socket.close();
  }

  private async receive(deliver: (frame: Delivery) => void): Promise<void> {
    for await (const [bytes] of this.socket) {
      for (const text of bytes ? framesIn(bytes) : []) {
        const frame = JSON.parse(text) as EngineFrame;
        if (frame.type !== 'result') {
          deliver(frame);
          continue;
        }
        this.pending.get(frame.id)?.(frame.result);
        this.pending.delete(frame.id);
      }
    }
  }
}
