import { fail } from '../../domain/problem';
import type { Packet, PacketOf } from '../../protocol/frames/wire';
import { MAX } from '../../protocol/limits';

export const pack = (packet: Packet): string => JSON.stringify(packet);

/**
 * One end of a session. Frames are numbered and kept until the other end has them, so each is delivered once and
 * in order, however often the connection under it breaks. `transmit` may lose whatever it is given.
 */
export class Channel {
  /** Beats since anything was heard. */
  silence = 0;
  /** The number of beats in which something was heard. */
  liveBeats = 0;
  /** The size of the frames that are kept. */
  backlog = 0;
  private unconfirmed: string[] = [];
  private sent = 0;
  private received = 0;
  private missing = false;
  private mayResend = true;
  private heard = false;

  constructor(
    private readonly transmit: (packet: string) => void,
    private readonly deliver: (frame: unknown) => void,
  ) {}

  /** ZeroMQ drops the connection on an oversized packet, and resending it would do so for ever. */
  send(frame: unknown): void {
    const packet = pack({ type: 'data', seq: this.sent + 1, frame });
    const bytes = Buffer.byteLength(packet);
    if (bytes > MAX.frameBytes)
      fail('too_large', `A message of ${bytes} bytes is over the limit of ${MAX.frameBytes}.`);
    this.sent += 1;
    this.unconfirmed.push(packet);
    this.backlog += packet.length;
    this.transmit(packet);
  }

  receive(packet: PacketOf<'data' | 'beat'>): void {
    this.heard = true;
    this.silence = 0;
    if (packet.type === 'beat') return this.confirm(packet);
    if (packet.seq <= this.received) return;
    this.missing = packet.seq > this.received + 1;
    if (this.missing) return;
    this.received += 1;
    this.deliver(packet.frame);
  }

  /** A resend is asked for only after a gap was seen, so a slow link is never sent the same frames twice. */
  beat(): void {
    const { sent, received, missing } = this;
    if (this.heard) this.liveBeats += 1;
    else this.silence += 1;
    this.heard = this.missing = false;
    this.mayResend = true;
    this.transmit(pack({ type: 'beat', sent, received, resend: missing || undefined }));
  }

  private confirm({ sent, received, resend }: PacketOf<'beat'>): void {
    if (received > this.sent) fail('bad_input', `Frame ${received} was confirmed, but never sent.`);
    const confirmed = this.unconfirmed.splice(0, this.unconfirmed.length - (this.sent - received));
    for (const packet of confirmed) this.backlog -= packet.length;
    // A beat follows the frames that it counts, so those that have not come are lost.
    if (sent > this.received) this.missing = true;
    if (!resend || !this.mayResend) return;
    this.mayResend = false;
    for (const packet of this.unconfirmed) this.transmit(packet);
  }
}
