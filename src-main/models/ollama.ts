import { type ChatRequest as OllamaRequest, Ollama } from 'ollama/browser';
import { callsIn, resultsIn, textIn, thinkingIn } from '../domain/parts';
import type { ChatMessage, InstalledModel, ModelReply, ResolvedModel } from '../protocol/model';
import type { Progress } from '../protocol/model-setup';
import { ProblemError, fail } from '../protocol/problem';
import { isRecord } from '../protocol/record';
import { type ModelCapabilities, capabilitiesFrom, isSmall, samplingFor } from './capabilities';
import { machineMemory } from './catalog';
import { EMBED_TIMEOUT_MS, type Response, lookupSignal, send } from './http';
import { localContextTokens, shapeOf } from './local-context';
import { explainFailure, explainPullFailure } from './ollama-errors';
import { readReply, responseFor } from './ollama-wire';
import type { ChatRequest, Provider } from './provider';

function toOllama({ role, parts }: ChatMessage): object[] {
  if (role === 'tool')
    return resultsIn(parts).map(({ call_id, name, text }) => ({
      role,
      content: text,
      tool_name: name,
      tool_call_id: call_id,
    }));
  const calls = callsIn(parts).map(({ id, name, arguments: given }) => ({
    id,
    function: { name, arguments: isRecord(given) ? given : { arguments: given } },
  }));
  return [
    {
      role,
      content: textIn(parts),
      thinking: thinkingIn(parts) || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    },
  ];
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

  async describe(signal?: AbortSignal): Promise<ModelCapabilities> {
    const name = this.model.name || (await this.choose());
    const shown = await this.request(name, lookupSignal(signal), (client) => client.show({ model: name }));
    const info: Record<string, unknown> = { ...(shown.model_info as object) };
    const parameters = Number(info['general.parameter_count']) || undefined;
    const shape = shapeOf((key) => info[key]);
    const small = isSmall(parameters);
    const has = (capability: string): boolean => shown.capabilities?.includes(capability) ?? false;
    const machine = { memoryBytes: machineMemory(), gpu: false };
    return capabilitiesFrom(this.model, {
      name,
      tools: has('tools'),
      small,
      schemas: true,
      vision: has('vision'),
      thinks: has('thinking'),
      hosted: false,
      contextTokens: localContextTokens({ ...shape, small, weightBytes: (parameters ?? 0) * 0.6 }, machine),
      mostContextTokens: shape.trainedTokens,
    });
  }

  chat(request: ChatRequest): Promise<ModelReply> {
    const { capabilities, messages, tools, format, signal, onText } = request;
    const { temperature, seed, maxTokens } = samplingFor(this.model, request);
    const body = {
      model: capabilities.name,
      messages: messages.flatMap(toOllama),
      tools: tools?.map((tool) => ({ type: 'function', function: tool })),
      format,
      options: { num_ctx: capabilities.contextTokens, num_predict: maxTokens, temperature, seed },
      // Without these two, the server cuts a long prompt and says nothing.
      truncate: false,
      shift: false,
    } as OllamaRequest;
    return this.request(capabilities.name, signal, async (client) =>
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
