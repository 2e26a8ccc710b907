import { type ChatRequest as OllamaRequest, Ollama } from 'ollama/browser';
import type { ChatMessage, InstalledModel, ModelReply, ResolvedModel } from '../protocol/model';
import type { Progress } from '../protocol/model-setup';
import { ProblemError, fail } from '../protocol/problem';
import { EMBED_TIMEOUT_MS, type Response, lookupSignal, send } from './http';
import { explainFailure, explainPullFailure } from './ollama-errors';
import { readReply, responseFor } from './ollama-wire';
import type { ChatRequest, ModelFacts, Provider } from './provider';

function toOllama({ tool_calls, ...message }: ChatMessage): object {
  return { ...message, tool_calls: tool_calls?.map((call) => ({ function: call })) };
}

export class OllamaProvider implements Provider {
  constructor(private readonly model: ResolvedModel) {}

  list(): Promise<InstalledModel[]> {
    return this.request('', lookupSignal(), async (client) => {
      const { models } = await client.list();
      return Promise.all(
        models.map(async (entry) => ({
          name: entry.name,
          size_bytes: entry.size,
          // One damaged model must not hide the others.
          capabilities: await client.show({ model: entry.name }).then(
            (shown) => shown.capabilities ?? ['completion'],
            () => [],
          ),
          remote: 'remote_host' in entry && Boolean(entry.remote_host),
        })),
      );
    });
  }

  async describe(signal?: AbortSignal): Promise<ModelFacts> {
    const name = this.model.name || (await this.choose());
    const shown = await this.request(name, lookupSignal(signal), (client) => client.show({ model: name }));
    const trained = Object.entries(shown.model_info ?? {}).find(([key]) =>
      key.endsWith('.context_length'),
    )?.[1];
    return {
      name,
      tools: shown.capabilities?.includes('tools') ?? false,
      contextTokens: Math.min(this.model.context_tokens, Number(trained) || Infinity),
    };
  }

  chat({ facts, messages, tools, format, signal, onText }: ChatRequest): Promise<ModelReply> {
    const { temperature, seed, max_reply_tokens } = this.model;
    const body = {
      model: facts.name,
      messages: messages.map(toOllama),
      tools: tools?.map((tool) => ({ type: 'function', function: tool })),
      format,
      options: { num_ctx: facts.contextTokens, num_predict: max_reply_tokens, temperature, seed },
      // Without these two, the server cuts a long prompt and says nothing.
      truncate: false,
      shift: false,
    } as OllamaRequest;
    return this.request(facts.name, signal, async (client) =>
      readReply(await client.chat({ ...body, stream: true }), onText),
    );
  }

  embed(name: string, texts: string[]): Promise<number[][]> {
    return this.request(name, AbortSignal.timeout(EMBED_TIMEOUT_MS), async (client) => {
      const { embeddings } = await client.embed({ model: name, input: texts });
      return embeddings;
    });
  }

  /** Ollama keeps what has arrived, and checks each layer itself. */
  pull(name: string, signal: AbortSignal, onProgress: (progress: Progress) => void): Promise<void> {
    return this.request('', signal, async (client) => {
      const layers = new Map<string, { total: number; completed?: number }>();
      const sum = (key: 'total' | 'completed'): number =>
        [...layers.values()].reduce((bytes, layer) => bytes + (layer[key] ?? 0), 0);
      try {
        for await (const line of await client.pull({ model: name, stream: true })) {
          if (line.digest && line.total) layers.set(line.digest, line);
          const stage = line.digest ? 'downloading' : layers.size > 0 ? 'checking' : 'starting';
          onProgress({ stage, completed: sum('completed'), total: sum('total') });
        }
      } catch (error) {
        throw new ProblemError(explainPullFailure(error, this.model.base_url, name));
      }
    });
  }

  private async choose(): Promise<string> {
    const usable = (await this.list()).filter(
      ({ remote, capabilities }) => !remote && capabilities.includes('completion'),
    );
    const chosen = usable.find(({ capabilities }) => capabilities.includes('tools')) ?? usable[0];
    return (
      chosen?.name ??
      fail('model_missing', `Ollama is running at ${this.model.base_url}, but has no chat model.`, {
        hint: 'Download one, then try again.',
        command: 'muster models pull',
      })
    );
  }

  /** The client's own abort does nothing before the headers arrive, so each request has a client with a signal. */
  private async request<T>(
    name: string,
    signal: AbortSignal,
    work: (client: Ollama) => Promise<T>,
  ): Promise<T> {
    const responses: Response[] = [];
    const abortable = async (url: string, init: object): Promise<unknown> => {
      const response = await send(this.model, url, { ...init, signal });
      responses.push(response);
      return responseFor(response.body);
    };
    try {
      return await work(
        new Ollama({ host: this.model.base_url, fetch: abortable as typeof globalThis.fetch }),
      );
    } catch (error) {
      throw error instanceof ProblemError
        ? error
        : new ProblemError(explainFailure(error, this.model.base_url, name));
    } finally {
      // The client leaves a stream open when it stops reading, and the server would write on.
      for (const { body } of responses) body.on('error', () => undefined).destroy();
    }
  }
}
