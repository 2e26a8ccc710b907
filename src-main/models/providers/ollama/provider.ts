import type { EmbedResponse, ListResponse, ProgressResponse, ShowResponse } from 'ollama';
import { parseJson } from '../../../domain/attempt';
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
import { type Answer, EMBED_TIMEOUT_MS, lookupSignal, send } from '../../http/send';
import { type Adjustments, adjusting, learnNoTools } from '../../learned';
import type { ChatRequest, Provider } from '../../provider';
import { explainFailure, explainPullFailure } from './errors';
import { readReply, streamOf } from './reply';
import { chatBody } from './request';
import { traitsOf } from './traits';

const OLLAMA_COM = /^https:\/\/ollama\.com(:\d+)?(\/|$)/;

/**
 * The `ollama` package gives only the API's types. Its client would gather a line of any length, skip one that is no
 * JSON, and ignore an abort until the headers arrive.
 */
export class OllamaProvider implements Provider {
  constructor(private readonly model: ResolvedModel) {}

  list(): Promise<InstalledModel[]> {
    const signal = lookupSignal();
    return this.explaining('', async () => {
      const { models } = await this.json<ListResponse>('tags', signal);
      return Promise.all(
        models.map(async (entry) => ({
          name: entry.name,
          size_bytes: entry.size,
          // One damaged model must not hide the others.
          capabilities: await this.show(entry.name, signal).then(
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
    const shown = await this.explaining(name, () => this.show(name, lookupSignal(signal)));
    const { base_url, thinking = 'auto' } = this.model;
    const thinkingOff = thinking === 'auto' || thinking === 'off';
    return capabilitiesFrom(this.model, traitsOf(name, base_url, shown, thinkingOff));
  }

  async chat(request: ChatRequest): Promise<ModelReply> {
    const { model } = this;
    const { name } = request.capabilities;
    const attempt = async (adjustments: Adjustments): Promise<ModelReply> => {
      const body = { ...chatBody(model, request, adjustments), stream: true };
      return readReply(await this.request('chat', request.signal, body), request.onText);
    };
    try {
      return await this.explaining(name, () => adjusting(model, name, attempt));
    } catch (error) {
      if (toProblem(error).code === 'model_no_tools') learnNoTools(model, name);
      throw error;
    }
  }

  embed(name: string, input: string[]): Promise<number[][]> {
    const signal = AbortSignal.timeout(EMBED_TIMEOUT_MS);
    return this.explaining(name, async () => {
      const { embeddings } = await this.json<EmbedResponse>('embed', signal, { model: name, input });
      return embeddings;
    });
  }

  /** Ollama keeps what has arrived, and checks each layer itself. */
  async pull(name: string, signal: AbortSignal, onProgress: (progress: Progress) => void): Promise<void> {
    const layers = new Map<string, { total: number; completed?: number }>();
    const sum = (key: 'total' | 'completed'): number =>
      [...layers.values()].reduce((bytes, layer) => bytes + (layer[key] ?? 0), 0);
    try {
      const lines = streamOf(await this.request('pull', signal, { name, stream: true }), parseJson);
      for await (const line of lines as AsyncIterable<(ProgressResponse & { error?: string }) | undefined>) {
        if (!line) continue;
        if (line.error) throw new Error(line.error);
        if (line.digest && line.total) layers.set(line.digest, line);
        const stage = line.digest ? 'downloading' : layers.size > 0 ? 'checking' : 'starting';
        onProgress({ stage, completed: sum('completed'), total: sum('total') });
      }
    } catch (error) {
      throw new ProblemError(explainPullFailure(error, this.model.base_url, name));
    }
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

  private show(model: string, signal: AbortSignal): Promise<ShowResponse> {
    return this.json('show', signal, { model });
  }

  private async json<T>(path: string, signal: AbortSignal, body?: object): Promise<T> {
    return JSON.parse(await wholeOf(await this.request(path, signal, body)));
  }

  private async request(path: string, signal: AbortSignal, body?: object): Promise<Answer['body']> {
    const { base_url, api_key } = this.model;
    // As with Ollama's own clients, this variable's key goes to Ollama's service alone.
    const key = api_key || (OLLAMA_COM.test(base_url) ? process.env.OLLAMA_API_KEY : undefined);
    const init = { method: body ? 'POST' : 'GET', body: JSON.stringify(body), signal };
    return (await send({ ...this.model, api_key: key }, `${base_url}/api/${path}`, init)).body;
  }

  /** `name` is the model that `work` is about, if any. */
  private explaining<T>(name: string, work: () => Promise<T>): Promise<T> {
    return work().catch((error: unknown) => {
      if (error instanceof ProblemError) throw error;
      throw new ProblemError(explainFailure(error, this.model.base_url, name));
    });
  }
}

export default OllamaProvider;
