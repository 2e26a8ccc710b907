import { z } from 'zod';

export const USER = 'user';

export const PERFORMATIVES = [
  'REQUEST',
  'DELEGATE_TASK',
  'QUERY_REF',
  'INFORM',
  'ACCEPT',
  'REFUSE',
  'FAILURE',
  'CANCEL',
  'CFP',
  'PROPOSE',
] as const;
export type Performative = (typeof PERFORMATIVES)[number];

export const CONTENT_TYPE = {
  text: 'text/plain',
  json: 'application/json',
  /** The payload is a `FileRef`. */
  file: 'application/vnd.muster.file+json',
} as const;

/** A file in the team's workspace. `path` is relative to it, with forward slashes. */
export const FileRef = z.object({ path: z.string().min(1), media_type: z.string(), size: z.number() });
export type FileRef = z.infer<typeof FileRef>;

const Id = z.string().min(1);

/** HIACP 1.0. Unknown fields pass through, in the envelope and in `content`. */
export const Message = z.looseObject({
  protocol_version: z.literal('1.0'),
  message_id: Id,
  conversation_id: Id,
  sender_id: Id,
  receiver_id: Id,
  performative: z.enum(PERFORMATIVES),
  content: z.record(z.string(), z.unknown()),
  timestamp: z.iso.datetime({ offset: true }),
  in_reply_to: Id.optional(),
  reply_by: z.iso.datetime({ offset: true }).optional(),
  content_type: z.string().optional(),
});
export type Message = z.infer<typeof Message>;

/** What a message says, apart from who says it to whom. */
export type Body = Pick<Message, 'performative' | 'content' | 'content_type'>;
