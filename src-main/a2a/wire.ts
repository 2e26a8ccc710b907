// What both directions share of A2A's form on the wire.
import { hash } from 'node:crypto';
import { type Part, TaskState } from '@a2a-js/sdk';
import { z } from 'zod';
import { asText } from '../domain/messages';
import { OUTSIDE_MAX, type Standing } from '../protocol/frames/outside';
import { Message } from '../protocol/hiacp';

export const CARD_PATH = '/.well-known/agent-card.json';
/** Its `params` are `amount`, `currency` and `payment_address`. */
export const PRICE_EXTENSION = 'urn:muster:a2a:price:1';
/** Marks the skill of a team's card that is one of its public agents. */
export const PUBLIC_TAG = 'public-agent';

/** What one Muster adds to a message for another, under `metadata.muster`. */
export const MusterMetadata = z.object({
  trail: z.array(z.string().max(OUTSIDE_MAX.idChars)).max(OUTSIDE_MAX.hops),
  /** The request as it was sent. It is used only if the caller is one of the user's own teams. */
  body: Message.pick({ performative: true, content: true, content_type: true }).optional(),
});
export type MusterMetadata = z.infer<typeof MusterMetadata>;

/** A file that stays where it is. Muster never fetches it. */
export const FileLink = z.strictObject({
  url: z.string(),
  media_type: z.string(),
  name: z.string().optional(),
});

export const STATES: Record<Standing['state'], TaskState> = {
  working: TaskState.TASK_STATE_WORKING,
  input_required: TaskState.TASK_STATE_INPUT_REQUIRED,
  auth_required: TaskState.TASK_STATE_AUTH_REQUIRED,
  completed: TaskState.TASK_STATE_COMPLETED,
  failed: TaskState.TASK_STATE_FAILED,
  rejected: TaskState.TASK_STATE_REJECTED,
  canceled: TaskState.TASK_STATE_CANCELED,
};

export const digestOf = (body: string | Buffer): string => hash('sha256', body, 'base64url');

export function partOf(content: Part['content'], mediaType: string, filename = ''): Part {
  return { content, mediaType, filename, metadata: undefined };
}

export const textPart = (value: string): Part => partOf({ $case: 'text', value }, 'text/plain');
export const dataPart = (value: unknown): Part => partOf({ $case: 'data', value }, 'application/json');

/** A part as a person would read it. A file's bytes have no such form. */
export function wordsOf({ content }: Part): string {
  return content === undefined || content.$case === 'raw' ? '' : asText(content.value);
}

export const wordsIn = (parts: Part[] = []): string => parts.map(wordsOf).filter(Boolean).join('\n');

/** x402 over A2A: the extension, whose `params` Muster fills with the `network`, and the keys of its metadata. */
export const X402 = {
  extension: 'https://github.com/google-a2a/a2a-x402/v0.1',
  status: 'x402.payment.status',
  required: 'x402.payment.required',
  payload: 'x402.payment.payload',
  receipts: 'x402.payment.receipts',
  error: 'x402.payment.error',
} as const;

/** It has had several addresses. */
export const isX402Extension = ({ uri }: { uri: string }): boolean => /\/(a2a-)?x402\//.test(uri);
