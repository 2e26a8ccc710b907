import { z } from 'zod';
import { message } from '../../../domain/parts';
import { fail, toProblem } from '../../../domain/problem';
import type {
  InstalledModel,
  ModelCapabilities,
  ModelReply,
  ResolvedModel,
} from '../../../protocol/team/model';
import { capabilitiesFrom } from '../../capabilities';
import { EMBED_TIMEOUT_MS, lookupSignal } from '../../http/send';
import { type ChatRequest, type Provider, providerFor } from '../../provider';
import { chatThrough } from '../../sdk/chat';
import { askServer, listedModel, unlessUntold } from '../../sdk/lookup';
import { isAtOwnService } from '../../settings';
import { Listed, isLlamaCpp, rootOf, traitsOf } from './traits';

const TRIAL_TOKENS = 16;

const ModelList = z.union([z.array(Listed), z.object({ data: z.array(Listed).nullable() })]);
const Embeddings = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()) })),
});

/** The list says nothing of what a model can do. */
const isEmbedder = (id: string): boolean => /embed|minilm|\bbge\b/i.test(id);

/** Names that a server takes though it does not list them, as `address name key`. */
const unlisted = new Set<string>();
/** Addresses whose API has turned out not to be under the `/v1` that was added to them. */
const unversioned = new Set<string>();
/** Addresses that have turned out to be Ollama's. */
const ollamas = new Set<string>();

/** OpenAI, and any server with its chat completions API. */
export default class OpenAiProvider implements Provider {
  constructor(private readonly model: ResolvedModel) {}

  async list(): Promise<InstalledModel[]> {
    return (await this.listed()).map(({ id }) =>
      listedModel(id, isEmbedder(id) ? 'embedding' : 'completion'),
    );
  }

  async describe(signal?: AbortSignal): Promise<ModelCapabilities> {
    const { model } = this;
    const asked = this.listed(signal);
    const listed = (await (model.name ? asked.catch(unlessUntold) : asked)) ?? [];
    const name = model.name || this.choose(listed);
    if (await this.isOllama(listed, signal)) return (await this.ollama(name)).describe(signal);
    const entry = listed.find(({ id }) => [name, `${name}:latest`, `models/${name}`].includes(id));
    // llama.cpp's server answers to any name with the one model that it has.
    const served = entry ?? (listed.length === 1 ? listed.find(isLlamaCpp) : undefined);
    const capabilities = capabilitiesFrom(model, await traitsOf(model, name, served, signal));
    const tried = `${model.base_url} ${name} ${model.api_key}`;
    if (!served && !unlisted.has(tried)) {
      if (!model.api_key && isAtOwnService(model)) await asked;
      // Aliases are not listed. Only a call tells one from a mistake.
      const trial = new OpenAiProvider({ ...model, max_reply_tokens: TRIAL_TOKENS });
      await trial.chat({
        capabilities,
        messages: [message('user', 'Hi')],
        signal: lookupSignal(signal),
        onText() {},
      });
      unlisted.add(tried);
    }
    return capabilities;
  }

  async chat(request: ChatRequest): Promise<ModelReply> {
    const { model } = this;
    if (ollamas.has(model.base_url)) return (await this.ollama(request.capabilities.name)).chat(request);
    if (isAtOwnService(model))
      return chatThrough((await import('./responses')).responsesApi(model), model, request);
    const { completionsApi } = await import('./completions');
    return this.atEitherPath((base) => chatThrough(completionsApi(model, base), model, request));
  }

  async embed(name: string, texts: string[]): Promise<number[][]> {
    const body = JSON.stringify({ model: name, input: texts });
    const init = { name, method: 'POST', body, signal: AbortSignal.timeout(EMBED_TIMEOUT_MS) };
    const { data } = await this.atEitherPath((base) =>
      askServer(this.model, `${base}/embeddings`, Embeddings, init),
    );
    return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  }

  /** A hosted service lists many models at many prices, so none is chosen there unasked. */
  private choose(listed: Listed[]): string {
    const { base_url, api_key } = this.model;
    const usable = listed.filter(({ id }) => !isEmbedder(id));
    if (usable[0] && (usable.length === 1 || !api_key)) return usable[0].id;
    const why = usable[0] ? `offers ${usable.length} models, and none is chosen` : 'has no chat model';
    return fail('model_missing', `The server at ${base_url} ${why}.`, {
      hint: usable[0] ? "Set the model's name." : 'Load one there, then try again.',
    });
  }

  private async listed(signal?: AbortSignal): Promise<Listed[]> {
    const list = await this.atEitherPath((base) =>
      askServer(this.model, `${base}/models`, ModelList, { signal }),
    );
    return Array.isArray(list) ? list : (list.data ?? []);
  }

  /** Ollama's `/v1` cuts a long prompt silently, and cannot be given a context. So its own API is used in its place. */
  private async isOllama(listed: Listed[], signal?: AbortSignal): Promise<boolean> {
    const { model } = this;
    // It gives a model's namespace as the owner.
    const isNamedSo = ({ id, owned_by }: Listed): boolean =>
      owned_by === 'library' || (id.includes(':') && id.includes(`${owned_by}/`));
    const found =
      listed.some(isNamedSo) &&
      (await askServer(model, `${rootOf(model)}/api/version`, z.object({ version: z.string() }), {
        signal,
      }).catch(unlessUntold));
    if (found) ollamas.add(model.base_url);
    else ollamas.delete(model.base_url);
    return Boolean(found);
  }

  private ollama(name: string): Promise<Provider> {
    return providerFor({ ...this.model, provider: 'ollama', name, base_url: rootOf(this.model) });
  }

  /** Where nothing is under `/v1`, the address without it is tried. */
  private async atEitherPath<T>(work: (base: string) => Promise<T>): Promise<T> {
    const { base_url } = this.model;
    const root = rootOf(this.model);
    if (unversioned.has(base_url)) return work(root);
    const isAbsent = (error: unknown): boolean => {
      const { code, retryable } = toProblem(error);
      return code === 'model_server_down' && !retryable;
    };
    try {
      return await work(base_url);
    } catch (error) {
      if (root === base_url || !isAbsent(error)) throw error;
      const result = await work(root).catch((second: unknown) =>
        Promise.reject(isAbsent(second) ? error : second),
      );
      unversioned.add(base_url);
      return result;
    }
  }
}
