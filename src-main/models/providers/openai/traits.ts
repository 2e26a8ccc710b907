// What servers with OpenAI's API say of a model. The API has no place for it, so each has fields of its own.
import { z } from 'zod';
import type { ResolvedModel } from '../../../protocol/team/model';
import { type ModelTraits, isSmall } from '../../capabilities';
import { isPublic } from '../../http/addresses';
import { askServer, unlessUntold } from '../../sdk/lookup';

/** For a server that states no context. If it is smaller, the first overflow corrects this. */
const USUAL_CONTEXT_TOKENS = { local: 32_768, hosted: 128_000 };

const maybe = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const Size = maybe(z.number().positive());
const Flag = maybe(z.boolean());
const Words = maybe(z.array(z.string()));

export const Listed = z.object({
  id: z.string(),
  owned_by: maybe(z.string()),
  // vLLM, OpenRouter, Groq and Mistral, in this order.
  max_model_len: Size,
  context_length: Size,
  context_window: Size,
  max_context_length: Size,
  // llama.cpp.
  meta: maybe(z.object({ n_ctx: Size, n_params: Size })),
  // OpenRouter.
  supported_parameters: Words,
  architecture: maybe(z.object({ input_modalities: Words })),
  top_provider: maybe(z.object({ max_completion_tokens: Size })),
  // Mistral.
  capabilities: maybe(z.object({ function_calling: Flag, vision: Flag })),
});
export type Listed = z.infer<typeof Listed>;

const Props = z.object({
  default_generation_settings: maybe(z.object({ n_ctx: Size })),
  chat_template: maybe(z.string()),
  chat_template_caps: maybe(z.object({ supports_tools: Flag })),
  modalities: maybe(z.object({ vision: Flag })),
});

export const isLlamaCpp = ({ owned_by, meta }: Listed): boolean =>
  owned_by === 'llamacpp' || meta !== undefined;

/** The server's address without the API's path. */
export const rootOf = ({ base_url }: ResolvedModel): string => base_url.replace(/\/v1$/, '');

export async function traitsOf(
  model: ResolvedModel,
  name: string,
  entry: Listed | undefined,
  signal?: AbortSignal,
): Promise<ModelTraits> {
  // Where its chat template has no tools, llama.cpp's server drops them from a request without a word.
  const props =
    entry && isLlamaCpp(entry)
      ? await askServer(model, `${rootOf(model)}/props?model=${encodeURIComponent(entry.id)}`, Props, {
          signal,
        }).catch(unlessUntold)
      : undefined;
  const stated =
    entry?.meta?.n_ctx ??
    props?.default_generation_settings?.n_ctx ??
    entry?.max_model_len ??
    entry?.context_length ??
    entry?.context_window ??
    entry?.max_context_length;
  const takes = (parameter: string): boolean | undefined => entry?.supported_parameters?.includes(parameter);
  const hosted = isPublic(model.base_url) && !props;
  return {
    name,
    tools:
      props?.chat_template_caps?.supports_tools ??
      entry?.capabilities?.function_calling ??
      takes('tools') ??
      true,
    small: isSmall(entry?.meta?.n_params),
    schemas: takes('structured_outputs') ?? true,
    vision:
      props?.modalities?.vision ??
      entry?.capabilities?.vision ??
      entry?.architecture?.input_modalities?.includes('image') ??
      hosted,
    thinks: takes('reasoning') ?? /<think>|enable_thinking|reasoning_effort/.test(props?.chat_template ?? ''),
    hosted,
    contextTokens: stated ?? USUAL_CONTEXT_TOKENS[hosted ? 'hosted' : 'local'],
    mostContextTokens: stated,
    mostReplyTokens: entry?.top_provider?.max_completion_tokens,
  };
}
