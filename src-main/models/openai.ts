import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import { message } from '../domain/parts';
import { MAX } from '../protocol/limits';
import type { InstalledModel, ModelReply, ResolvedModel } from '../protocol/model';
import { ProblemError, fail, toProblem } from '../protocol/problem';
import { checkPieceSize, textsOf, wholeOf } from './body';
import { type ModelCapabilities, capabilitiesFrom, samplingFor } from './capabilities';
import { EMBED_TIMEOUT_MS, Refusal, type Response, lookupSignal, send } from './http';
import { explainFailure } from './openai-errors';
import { ReplyReader, writeRequest } from './openai-wire';
import type { ChatRequest, Provider } from './provider';

const Size = z.number().nullish().catch(undefined);
const Listed = z.object({ id: z.string(), max_model_len: Size, context_length: Size });
type Listed = z.infer<typeof Listed>;
const ModelList = z.union([z.array(Listed), z.object({ data: z.array(Listed).nullable() })]);
const Embeddings = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()) })),
});

/** The list says nothing of what a model can do. */
const isEmbedder = (id: string): boolean => /embed|minilm|\bbge\b/i.test(id);

/** Names that a server takes though it does not list them, as `address name key`. */
const unlisted = new Set<string>();

/** Any server with OpenAI's chat completions API. */
export class OpenAiProvider implements Provider {
  constructor(private readonly model: ResolvedModel) {}

  async list(): Promise<InstalledModel[]> {
    return (await this.listed()).map(({ id }) => ({
      name: id,
      size_bytes: 0,
      capabilities: [isEmbedder(id) ? 'embedding' : 'completion'],
      remote: false,
    }));
  }

  async describe(signal?: AbortSignal): Promise<ModelCapabilities> {
    const { base_url, api_key } = this.model;
    const listed = await this.listed(signal).catch((error: unknown) => {
      // A server without a list can still serve a model that is named, and so can a key that may not read the list.
      const { code, retryable } = toProblem(error);
      if (this.model.name && ['model_server_down', 'model_key_refused'].includes(code) && !retryable)
        return [];
      throw error;
    });
    const name = this.model.name || this.choose(listed);
    const entry = listed.find(({ id }) => id === name || id === `${name}:latest`);
    const stated = entry?.max_model_len || entry?.context_length || undefined;
    const capabilities = capabilitiesFrom(this.model, {
      name,
      tools: true,
      small: false,
      schemas: true,
      vision: false,
      thinks: false,
      hosted: false,
      contextTokens: stated ?? 32_768,
      mostContextTokens: stated,
    });
    const tried = `${base_url} ${name} ${api_key}`;
    if (!entry && !unlisted.has(tried)) {
      // Aliases are not listed, and llama.cpp takes any name. Only a call tells these from a mistake.
      const messages = [message('user', 'Hi')];
      await this.complete({ capabilities, messages, signal: lookupSignal(signal), onText() {} }, 16);
      unlisted.add(tried);
    }
    return capabilities;
  }

  chat(request: ChatRequest): Promise<ModelReply> {
    return this.complete(request, samplingFor(this.model, request).maxTokens);
  }

  async embed(name: string, texts: string[]): Promise<number[][]> {
    try {
      const body = { model: name, input: texts };
      const response = await this.post('embeddings', body, AbortSignal.timeout(EMBED_TIMEOUT_MS));
      const { data } = Embeddings.parse(JSON.parse(await wholeOf(response.body)));
      return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
    } catch (error) {
      throw new ProblemError(explainFailure(error, { address: this.model.base_url, name }));
    }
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
    const address = this.model.base_url;
    try {
      const response = await send(this.model, `${address}/models`, { signal: lookupSignal(signal) });
      const answer = wholeOf(response.body).then((text): unknown => JSON.parse(text));
      const list = ModelList.safeParse(await answer.catch(() => undefined)).data;
      if (list) return Array.isArray(list) ? list : (list.data ?? []);
      return fail('model_server_down', `The server at ${address} gives no list of models.`, {
        hint: "Check the model's server address.",
      });
    } catch (error) {
      throw new ProblemError(explainFailure(error, { address }));
    }
  }

  private async complete(request: ChatRequest, max_tokens?: number): Promise<ModelReply> {
    const address = this.model.base_url;
    const { temperature, seed } = samplingFor(this.model, request);
    try {
      const body = { ...writeRequest(request), max_tokens, temperature, seed };
      return await collect(await this.open(body, request.signal), new ReplyReader(request));
    } catch (error) {
      const asked = { address, name: request.capabilities.name, tools: request.tools !== undefined };
      throw new ProblemError(explainFailure(error, asked));
    }
  }

  /** Services disagree on two keys. One that is refused by name is changed, once. */
  private async open(body: Record<string, unknown>, signal: AbortSignal): Promise<Response> {
    try {
      return await this.post('chat/completions', body, signal);
    } catch (error) {
      const said = error instanceof Refusal && [400, 422].includes(error.status) ? error.message : '';
      if (body.stream_options && said.includes('stream_options'))
        return this.open({ ...body, stream_options: undefined }, signal);
      if (body.max_tokens && said.includes('max_completion_tokens'))
        return this.open({ ...body, max_tokens: undefined, max_completion_tokens: body.max_tokens }, signal);
      throw error;
    }
  }

  private post(path: string, body: object, signal: AbortSignal): Promise<Response> {
    const init = { method: 'POST', body: JSON.stringify(body), signal };
    return send(this.model, `${this.model.base_url}/${path}`, init);
  }
}

async function collect(response: Response, reader: ReplyReader): Promise<ModelReply> {
  if (response.headers['content-type']?.includes('application/json')) {
    reader.read(await wholeOf(response.body, MAX.frameBytes));
    return reader.finish();
  }
  let sinceEvent = 0;
  const parser = createParser({
    onEvent({ data }) {
      sinceEvent = 0;
      if (data) reader.read(data);
    },
  });
  for await (const text of textsOf(response.body)) {
    checkPieceSize((sinceEvent += text.length));
    parser.feed(text);
  }
  parser.feed('\n\n');
  return reader.finish();
}
