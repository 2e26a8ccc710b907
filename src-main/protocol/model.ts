import { z } from 'zod';

export const JsonSchema = z.record(z.string(), z.unknown());
export type JsonSchema = z.infer<typeof JsonSchema>;

export const ToolSpec = z.object({ name: z.string(), description: z.string(), parameters: JsonSchema });
export type ToolSpec = z.infer<typeof ToolSpec>;

/** `arguments` is whatever the model wrote. The agent repairs and checks it. */
export const ToolCall = z.object({ name: z.string(), arguments: z.unknown() });
export type ToolCall = z.infer<typeof ToolCall>;

export const ChatMessage = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.string(),
  tool_calls: z.array(ToolCall).optional(),
  tool_name: z.string().optional(),
});
export type ChatMessage = z.infer<typeof ChatMessage>;

export const ModelReply = z.object({
  text: z.string(),
  thinking: z.string().optional(),
  tool_calls: z.array(ToolCall),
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
});

/** Model settings with the agent's, the team's and the app's values merged. */
export const ResolvedModel = z.object({
  provider: z.string(),
  name: z.string(),
  base_url: z.string(),
  pool: z.array(z.string()).optional(),
  /** The key itself. It goes to the agent and the server, and is never stored. */
  api_key: z.string().optional(),
  price: Price.optional(),
  tool_mode: z.enum(['auto', 'native', 'constrained']),
  concurrency: z.number(),
  context_tokens: z.number(),
  max_reply_tokens: z.number().optional(),
  max_silent_seconds: z.number().optional(),
  temperature: z.number().optional(),
  seed: z.number().optional(),
  embedding: z.string().optional(),
  /** Set where the engine plays a recording, so that there is no server to ask about the model. */
  recorded: z.object({ tools: z.boolean() }).optional(),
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
