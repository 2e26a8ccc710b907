import { type GoogleLanguageModelOptions, createGoogleGenerativeAI } from '@ai-sdk/google';
import { z } from 'zod';
import type {
  InstalledModel,
  ModelCapabilities,
  ModelReply,
  ResolvedModel,
} from '../../../protocol/team/model';
import { THINKING_TOKENS, capabilitiesFrom } from '../../capabilities';
import { EMBED_TIMEOUT_MS } from '../../http/send';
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

const USUAL_CONTEXT_TOKENS = 1_000_000;
const TEXTS_IN_A_BATCH = 100;
const keyHeader = 'x-goog-api-key';

const Described = z.object({
  name: z.string(),
  inputTokenLimit: StatedSize,
  outputTokenLimit: StatedSize,
  thinking: z.boolean().nullish(),
  supportedGenerationMethods: z.array(z.string()).default([]),
});
const Embeddings = z.object({ embeddings: z.array(z.object({ values: z.array(z.number()) })) });

const bare = (name: string): string => name.replace(/^models\//, '');

/** Gemini 2 takes a budget for its thinking. Later models take a level, and cannot stop altogether. */
function thinkingOptions({ thinking, capabilities }: SdkCall): GoogleLanguageModelOptions {
  if (!capabilities.thinks) return {};
  if (thinking === 'default') return { thinkingConfig: { includeThoughts: true } };
  const amount = capabilities.name.startsWith('gemini-2')
    ? { thinkingBudget: THINKING_TOKENS[thinking] }
    : { thinkingLevel: thinking === 'off' ? ('minimal' as const) : thinking };
  return { thinkingConfig: { ...amount, includeThoughts: thinking !== 'off' } };
}

export default class GoogleProvider implements Provider {
  constructor(private readonly model: ResolvedModel) {}

  async list(): Promise<InstalledModel[]> {
    const url = `${this.model.base_url}/models?pageSize=1000`;
    const { models } = await askServer(this.model, url, z.object({ models: z.array(Described) }), {
      keyHeader,
    });
    return models.flatMap(({ name, supportedGenerationMethods: methods }) => {
      if (methods.includes('generateContent')) return listedModel(bare(name), 'completion');
      return methods.includes('embedContent') ? listedModel(bare(name), 'embedding') : [];
    });
  }

  async describe(signal?: AbortSignal): Promise<ModelCapabilities> {
    const { model } = this;
    const name = bare(requireName(model));
    const asked = askServer(model, this.urlOf(name), Described, { keyHeader, name, signal });
    const told = await describedBy(model, asked);
    return capabilitiesFrom(model, {
      ...SERVICE_TRAITS,
      name,
      thinks: told ? (told.thinking ?? false) : true,
      contextTokens: told?.inputTokenLimit || USUAL_CONTEXT_TOKENS,
      mostContextTokens: told?.inputTokenLimit || undefined,
      mostReplyTokens: told?.outputTokenLimit || undefined,
    });
  }

  chat(request: ChatRequest): Promise<ModelReply> {
    const { model } = this;
    const fetch = streamingFetch(model, keyHeader);
    const prepare: Api['prepare'] = (call) => ({
      language: createGoogleGenerativeAI({ baseURL: model.base_url, apiKey: NO_KEY, fetch })(
        call.capabilities.name,
      ),
      options: { ...call.options, providerOptions: { google: thinkingOptions(call) } },
    });
    return chatThrough({ prepare }, model, request);
  }

  async embed(name: string, texts: string[]): Promise<number[][]> {
    const vectors: number[][] = [];
    for (let at = 0; at < texts.length; at += TEXTS_IN_A_BATCH) {
      const requests = texts
        .slice(at, at + TEXTS_IN_A_BATCH)
        .map((text) => ({ model: `models/${bare(name)}`, content: { parts: [{ text }] } }));
      const { embeddings } = await askServer(
        this.model,
        `${this.urlOf(name)}:batchEmbedContents`,
        Embeddings,
        {
          keyHeader,
          name,
          method: 'POST',
          body: JSON.stringify({ requests }),
          signal: AbortSignal.timeout(EMBED_TIMEOUT_MS),
        },
      );
      vectors.push(...embeddings.map(({ values }) => values));
    }
    return vectors;
  }

  private urlOf(name: string): string {
    return `${this.model.base_url}/models/${encodeURIComponent(bare(name))}`;
  }
}
