import { z } from 'zod';
import { PROVIDERS } from './providers';

export const JsonSchema = z.record(z.string(), z.unknown());
export type JsonSchema = z.infer<typeof JsonSchema>;

export const ToolSpec = z.object({ name: z.string(), description: z.string(), parameters: JsonSchema });
export type ToolSpec = z.infer<typeof ToolSpec>;

/** `arguments` is whatever the model wrote. The agent repairs and checks it. */
export const ToolCall = z.object({ name: z.string(), arguments: z.unknown() });
export type ToolCall = z.infer<typeof ToolCall>;

/** What a provider wants back with a part, such as a signature. Nothing else reads it. */
export const ProviderData = z.record(z.string(), z.unknown());
export type ProviderData = z.infer<typeof ProviderData>;

const provider_data = ProviderData.optional();

/** `data` is in base64. */
export const Picture = z.object({ media_type: z.string(), data: z.string() });
export type Picture = z.infer<typeof Picture>;

export const Part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string(), provider_data }),
  z.object({ type: z.literal('thinking'), text: z.string(), provider_data }),
  z.object({ type: z.literal('image'), ...Picture.shape, provider_data }),
  z.object({ type: z.literal('call'), id: z.string(), ...ToolCall.shape, provider_data }),
  z.object({
    type: z.literal('result'),
    call_id: z.string(),
    name: z.string(),
    text: z.string(),
    provider_data,
  }),
]);
export type Part = z.infer<typeof Part>;
export type CallPart = Extract<Part, { type: 'call' }>;
export type ResultPart = Extract<Part, { type: 'result' }>;

/** Calls and thinking stand in an `assistant` message, results in a `tool` message, and images in that or a `user` one. */
export const ChatMessage = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  parts: z.array(Part, 'A model’s message needs "parts". If an earlier Muster sent it, upgrade that.'),
});
export type ChatMessage = z.infer<typeof ChatMessage>;

export const ModelReply = z.object({
  parts: z.array(Part),
  input_tokens: z.number().nonnegative(),
  output_tokens: z.number().nonnegative(),
  /** How many of the input tokens the server had in its cache, if it says. */
  cached_tokens: z.number().nonnegative().optional(),
  /** The reply stopped at the token limit. */
  cut_short: z.boolean().optional(),
  /** The server counted no tokens, so the counts are estimates. */
  estimated: z.boolean().optional(),
  /** In dollars, at the model's price when the call was made. */
  cost: z.number().optional(),
});
export type ModelReply = z.infer<typeof ModelReply>;

/** Dollars for a million tokens. */
export const Price = z.looseObject({
  input: z.number().nonnegative().optional(),
  output: z.number().nonnegative().optional(),
  /** For input tokens that the server had in its cache. By default, as `input`. */
  cached: z.number().nonnegative().optional(),
});

export const ProviderName = z.enum(Object.keys(PROVIDERS) as (keyof typeof PROVIDERS)[]);
export type ProviderName = z.infer<typeof ProviderName>;
export const DEFAULT_PROVIDER = 'ollama' satisfies ProviderName;

export const THINKING = ['auto', 'off', 'low', 'medium', 'high'] as const;

/** What a model can do, with the user's settings applied. `models/capabilities` works it out. */
export const ModelCapabilities = z.object({
  name: z.string(),
  /** The server takes tools for it. */
  tools: z.boolean(),
  toolMode: z.enum(['native', 'constrained']),
  /** It is known to have fewer than about five billion parameters. */
  small: z.boolean(),
  /** The server holds a reply to a JSON schema. */
  schemas: z.boolean(),
  vision: z.boolean(),
  /** It is known to be able to think. */
  thinks: z.boolean(),
  /** How much it is asked to think. `default` leaves that to the service. */
  thinking: z.enum(['default', 'off', 'low', 'medium', 'high']),
  /** A service runs it, not a machine of the user's. */
  hosted: z.boolean(),
  contextTokens: z.number(),
  /** The room to keep in the context for a reply. */
  replyTokens: z.number(),
  /** The size of a page of a skill's result. */
  pageChars: z.number(),
  /** For a call for which neither the user nor the caller gives one. Without it, the server chooses. */
  temperature: z.number().optional(),
});
export type ModelCapabilities = z.infer<typeof ModelCapabilities>;

/** Model settings with the agent's, the team's and the app's values merged. */
export const ResolvedModel = z.object({
  provider: ProviderName,
  name: z.string(),
  base_url: z.string(),
  pool: z.array(z.string()).optional(),
  /** The key itself. It goes to the agent and the server, and is never stored. */
  api_key: z.string().optional(),
  price: Price.optional(),
  tool_mode: z.enum(['auto', 'native', 'constrained']),
  concurrency: z.number(),
  thinking: z.enum(THINKING).optional(),
  context_tokens: z.number().optional(),
  max_reply_tokens: z.number().optional(),
  max_silent_seconds: z.number().optional(),
  temperature: z.number().optional(),
  seed: z.number().optional(),
  embedding: z.string().optional(),
  /** Set where the engine plays a recording, so that there is no server to ask about the model. */
  recorded: ModelCapabilities.optional(),
});
export type ResolvedModel = z.infer<typeof ResolvedModel>;

export interface InstalledModel {
  name: string;
  /** 0 where the server does not say. */
  size_bytes: number;
  /** As the server names them: `completion`, `tools`, `thinking`, `embedding`, and so on. */
  capabilities: string[];
  /** The server forwards calls to another machine. Such a model is never chosen unasked. */
  remote: boolean;
}

export interface Usage {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  /** The time that the calls took, without any wait for a slot. */
  milliseconds: number;
  /** In dollars, for the calls whose model has a price. */
  cost?: number;
  /** A server counted no tokens, so Muster estimated them. */
  estimated?: boolean;
}
