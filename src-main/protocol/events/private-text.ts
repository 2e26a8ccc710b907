// Which private text a run holds, and the calls that could carry it out.
import { z } from 'zod';

/** How closely text is kept. Any other kind names the one place to which it may go back without a question. */
export const PRIVATE = 'private';
export const LOCAL_ONLY = 'local_only';
/** A team's notes, which are in a run before it has read anything. */
export const MEMORY = 'memory';
/** Pages and searches on the user's own network. */
export const NEARBY = 'nearby';

export const PrivateText = z.object({
  kind: z.string().max(500),
  /** Where the first of it came from, in words. */
  from: z.string().max(500),
});
export type PrivateText = z.infer<typeof PrivateText>;

export const Destination = z.object({
  /** `team` is another of the user's own, which is on this machine. */
  kind: z.enum(['page', 'search', 'tool', 'agent', 'team']),
  /** With the port, if the address has one. */
  host: z.string().max(400),
  /** The host is on this machine or its network. */
  nearby: z.boolean().optional(),
  /** It is nearby, but answers with what is public. */
  relays: z.boolean().optional(),
  /** Of a page. */
  address: z.string().optional(),
});
export type Destination = z.infer<typeof Destination>;

/** A call that sends text out of the team. `text` is all that it sends. */
export const Outbound = Destination.extend({ text: z.string() });
export type Outbound = z.infer<typeof Outbound>;

/** Where a skill call's result comes from, if it may not be the user's own: outside, or nowhere but its arguments. */
export const ResultOrigin = z.union([Destination, z.literal('none')]);
export type ResultOrigin = z.infer<typeof ResultOrigin>;

/** A call that ends so has read nothing. */
export const READ_NOTHING = [
  'invalid_call',
  'not_found',
  'not_permitted',
  'denied',
  'withheld',
  'read_first',
  'local_only',
  'cancelled',
  'repetition',
  'no_progress',
  'spending_limit',
  'payment_refused',
];

/** In a grant, stands for each agent or skill of the team. */
export const ANY = '*';
