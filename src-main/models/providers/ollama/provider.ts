import { Ollama } from 'ollama/browser';
import { ProblemError, fail, toProblem } from '../../../domain/problem';
import type {
  InstalledModel,
  ModelCapabilities,
  ModelReply,
  ResolvedModel,
} from '../../../protocol/team/model';
import type { Progress } from '../../../protocol/views/model-setup';
import { capabilitiesFrom } from '../../capabilities';
import { wholeOf } from '../../http/body';
import { type Answer, EMBED_TIMEOUT_MS, type RequestOptions, lookupSignal, send } from '../../http/send';
import { type Adjustments, adjusting, learnNoTools } from '../../learned';
import type { ChatRequest, Provider } from '../../provider';
import { explainFailure, explainPullFailure } from './errors';
import { checkedStream, readReply } from './reply';
import { chatBody } from './request';
import { traitsOf } from './traits';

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
    const { base_url, thinking = 'auto' } = this.model;
    const thinkingOff = thinking === 'auto' || thinking === 'off';
    return capabilitiesFrom(this.model, traitsOf(name, base_url, shown, thinkingOff));
  }

  async chat(request: ChatRequest): Promise<ModelReply> {
    const { model } = this;
    const { name } = request.capabilities;
    const attempt = async (client: Ollama, adjustments: Adjustments): Promise<ModelReply> =>
      readReply(
        await client.chat({ ...chatBody(model, request, adjustments), stream: true }),
        request.onText,
      );
    try {
      return await this.request(name, request.signal, (client) =>
        adjusting(model, name, (adjustments) => attempt(client, adjustments)),
      );
    } catch (error) {
      if (toProblem(error).code === 'model_no_tools') learnNoTools(model, name);
      throw error;
    }
  }

  embed(name: string, input: string[]): Promise<number[][]> {
    return this.request(
      name,
      AbortSignal.timeout(EMBED_TIMEOUT_MS),
      async (client) => (await client.embed({ model: name, input })).embeddings,
    );
  }

  /** Ollama keeps what has arrived, and checks each layer itself. */
  async pull(name: string, signal: AbortSignal, onProgress: (progress: Progress) => void): Promise<void> {
    const layers = new Map<string, { total: number; completed?: number }>();
    const sum = (key: 'total' | 'completed'): number =>
      [...layers.values()].reduce((bytes, layer) => bytes + (layer[key] ?? 0), 0);
    await this.request(name, signal, async (client) => {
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

  /**
   * The client's own abort does nothing before the headers arrive, so each request has a client with a signal.
   * `name` is the model that `work` is about, if any.
   */
  private async request<T>(
    name: string,
    signal: AbortSignal,
    work: (client: Ollama) => Promise<T>,
  ): Promise<T> {
    const bodies: Answer['body'][] = [];
    const limitedFetch: typeof fetch = async (url, init) => {
      const { body } = await send(this.model, String(url), { ...(init as RequestOptions), signal });
      bodies.push(body);
      const streamed = /\/api\/(chat|pull)$/.exec(String(url))?.[1];
      return streamed ? checkedStream(body, streamed === 'chat') : new Response(await wholeOf(body));
    };
    try {
      return await work(new Ollama({ host: this.model.base_url, fetch: limitedFetch }));
    } catch (error) {
      if (error instanceof ProblemError) throw error;
      throw new ProblemError(explainFailure(error, this.model.base_url, name));
    } finally {
      // The client leaves a stream open when it stops reading, and the server would write on.
      for (const body of bodies) body.on('error', () => undefined).destroy();
    }
  }
}

export default OllamaProvider;
