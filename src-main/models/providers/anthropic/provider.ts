import { type AnthropicLanguageModelOptions, createAnthropic } from '@ai-sdk/anthropic';
import type { LanguageModelV3Prompt } from '@ai-sdk/provider';
import { z } from 'zod';
import { fail } from '../../../domain/problem';
import type {
  InstalledModel,
  ModelCapabilities,
  ModelReply,
  ResolvedModel,
} from '../../../protocol/team/model';
import { THINKING_TOKENS, capabilitiesFrom } from '../../capabilities';
import type { ChatRequest, Provider } from '../../provider';
import { type Api, type SdkCall, chatThrough } from '../../sdk/chat';
import { NO_KEY, streamingFetch } from '../../sdk/fetch';
import {
  SERVICE_TRAITS,
  StatedSize,
  askServer,
  describedBy,
  listedModel,
  requireName,
} from '../../sdk/lookup';

const USUAL_CONTEXT_TOKENS = 200_000;
const LOOKUP = { keyHeader: 'x-api-key', headers: { 'anthropic-version': '2023-06-01' } } as const;
/** Claude up to 4.5 takes a budget for its thinking. Later models take an effort. */
const TAKES_BUDGET = /claude-3|claude-[a-z]+-4(-[0-5])?(-\d{8})?$/;

const Described = z.object({ id: z.string(), max_input_tokens: StatedSize, max_tokens: StatedSize });

function thinkingOptions({
  thinking,
  capabilities,
}: SdkCall): Pick<AnthropicLanguageModelOptions, 'thinking' | 'effort'> {
  if (thinking === 'default') return {};
  if (thinking === 'off') return { thinking: { type: 'disabled' } };
  return TAKES_BUDGET.test(capabilities.name)
    ? { thinking: { type: 'enabled', budgetTokens: THINKING_TOKENS[thinking] } }
    : { thinking: { type: 'adaptive' }, effort: thinking };
}

/** The mark on the system message serves an agent's other tasks, and that on the last message serves its next round. */
function withCacheMarks(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  const providerOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } };
  return prompt.map((message, at) =>
    message.role === 'system' || at === prompt.length - 1 ? { ...message, providerOptions } : message,
  );
}

export default class AnthropicProvider implements Provider {
  constructor(private readonly model: ResolvedModel) {}

  async list(): Promise<InstalledModel[]> {
    const url = `${this.model.base_url}/models?limit=1000`;
    const { data } = await askServer(this.model, url, z.object({ data: z.array(Described) }), LOOKUP);
    return data.map(({ id }) => listedModel(id, 'completion'));
  }

  async describe(signal?: AbortSignal): Promise<ModelCapabilities> {
    const { model } = this;
    const name = requireName(model);
    const asked = askServer(model, `${model.base_url}/models/${encodeURIComponent(name)}`, Described, {
      ...LOOKUP,
      name,
      signal,
    });
    const told = await describedBy(model, asked);
    return capabilitiesFrom(model, {
      ...SERVICE_TRAITS,
      name,
      thinks: true,
      contextTokens: told?.max_input_tokens || USUAL_CONTEXT_TOKENS,
      mostContextTokens: told?.max_input_tokens || undefined,
      mostReplyTokens: told?.max_tokens || undefined,
    });
  }

  chat(request: ChatRequest): Promise<ModelReply> {
    const { model } = this;
    const fetch = streamingFetch(model, LOOKUP.keyHeader);
    const prepare: Api['prepare'] = (call) => ({
      language: createAnthropic({ baseURL: model.base_url, apiKey: NO_KEY, fetch })(call.capabilities.name),
      options: {
        ...call.options,
        prompt: withCacheMarks(call.options.prompt),
        // The API wants a limit, and counts all of it against the context.
        maxOutputTokens: call.options.maxOutputTokens ?? call.capabilities.replyTokens,
        providerOptions: { anthropic: thinkingOptions(call) },
      },
    });
    return chatThrough({ prepare }, model, request);
  }

  async embed(): Promise<number[][]> {
    return fail('model_missing', 'Anthropic has no embedding models.', {
      hint: 'Leave the embedding model empty. A search for agents then matches words.',
    });
  }
}
