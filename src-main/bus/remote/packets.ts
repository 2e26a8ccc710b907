import { z } from 'zod';
import { fail } from '../../domain/problem';
import { Packet } from '../../protocol/frames/wire';
import { checkDepth } from '../frames';

const MAX_COMPLAINT_CHARS = 500;

/** For both ends of a link between machines. A send never waits: what is lost is sent again by the channel. */
export const SOCKET_OPTIONS = {
  sendTimeout: 0,
  linger: 0,
  handshakeInterval: 10_000,
  // Beats always flow, so this drops a cut connection. TCP alone could take minutes to notice that it has healed.
  tcpMaxRetransmitTimeout: 6000,
};

export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const issues = new z.ZodError(parsed.error.issues.slice(0, 3));
  return fail('bad_input', z.prettifyError(issues).slice(0, MAX_COMPLAINT_CHARS));
}

export function unpack(bytes: Buffer): Packet {
  let value: unknown;
  try {
    value = JSON.parse(bytes.toString());
  } catch {
    fail('bad_input', 'A packet must be JSON.');
  }
  // A frame may nest as deep here as on the local bus, and lies one level down.
  checkDepth(value, 0);
  return parseOrRefuse(Packet, value);
}
