// What passes between an agent, the engine's gateway and the model process.
import { z } from 'zod';
import type { Result } from '../../protocol/problem';
import { ChatMessage, JsonSchema, ModelCapabilities } from '../../protocol/team/model';

/** Where the gateway listens, and the token that it wants. */
export interface Endpoint {
  base_url: string;
  api_key: string;
}

const name = z.string();
const Chat = z.object({
  op: z.literal('chat'),
  name,
  messages: z.array(ChatMessage),
  format: JsonSchema.optional(),
  context_tokens: z.number(),
  max_reply_tokens: z.number().optional(),
  temperature: z.number().optional(),
  seed: z.number().optional(),
  stop: z.array(z.string()).optional(),
  thinking: ModelCapabilities.shape.thinking,
});
const Load = Chat.pick({ name: true, context_tokens: true, thinking: true }).extend({
  op: z.literal('load'),
});
const Embed = z.object({ op: z.literal('embed'), name, texts: z.array(z.string()) });

/** The body of a request to the gateway. */
export const GatewayRequest = z.discriminatedUnion('op', [
  z.object({ op: z.literal('list') }),
  z.object({ op: z.literal('describe'), name }),
  Load,
  Chat,
  Embed,
]);
export type GatewayRequest = z.infer<typeof GatewayRequest>;

export type ChatJob = z.infer<typeof Chat> & { path: string; thinks: boolean };
export type LoadJob = z.infer<typeof Load> & { path: string; thinks: boolean };
export type EmbedJob = z.infer<typeof Embed> & { path: string };
export type Job = { op: 'probe' } | LoadJob | ChatJob | EmbedJob;

export interface Piece {
  text?: string;
  thinking?: string;
}

/** An answer is any number of pieces, then one result. The gateway sends each as a line of JSON. */
export type Line = { piece: Piece } | { result: Result<unknown> };

/** Without a job, cancels the one with that id. */
export interface ToWorker {
  id: number;
  job?: Job;
}
export type FromWorker = Line & { id: number };
