import { ProblemError, fail, toProblem, valueOf } from '../../../domain/problem';
import type { InstalledModel, ModelReply, ResolvedModel } from '../../../protocol/team/model';
import { type ModelCapabilities, type ModelTraits, capabilitiesFrom, samplingFor } from '../../capabilities';
import type { GatewayRequest, Line } from '../../embedded/wire';
import { linesOf } from '../../http/body';
import { EMBED_TIMEOUT_MS, noToolsIn, send } from '../../http/send';
import type { ChatRequest, Provider } from '../../provider';

/** The `embedded` provider, as an agent sees it: a client of the engine's gateway. */
export default class EmbeddedProvider implements Provider {
  constructor(private readonly model: ResolvedModel) {}

  list(): Promise<InstalledModel[]> {
    return this.ask({ op: 'list' });
  }

  async describe(signal?: AbortSignal): Promise<ModelCapabilities> {
    const traits = await this.ask<ModelTraits>({ op: 'describe', name: this.model.name }, signal);
    return capabilitiesFrom(this.model, traits);
  }

  async chat(request: ChatRequest): Promise<ModelReply> {
    const { capabilities, messages, tools, format, signal, onText } = request;
    if (tools) throw new ProblemError(noToolsIn(capabilities.name));
    const { maxTokens, temperature, seed } = samplingFor(this.model, request);
    const sampling = {
      context_tokens: capabilities.contextTokens,
      max_reply_tokens: maxTokens,
      temperature,
      seed,
      stop: request.stop,
      thinking: capabilities.thinking,
    };
    return this.ask({ op: 'chat', name: capabilities.name, messages, format, ...sampling }, signal, onText);
  }

  embed(name: string, texts: string[]): Promise<number[][]> {
    return this.ask({ op: 'embed', name, texts }, AbortSignal.timeout(EMBED_TIMEOUT_MS));
  }

  private async ask<T>(
    ask: GatewayRequest,
    signal?: AbortSignal,
    onText?: ChatRequest['onText'],
  ): Promise<T> {
    try {
      const init = { method: 'POST', body: JSON.stringify(ask), signal };
      const { body } = await send(this.model, this.model.base_url, init);
      for await (const lines of linesOf(body, Infinity)) {
        for (const line of lines.map((text) => JSON.parse(text) as Line)) {
          if ('result' in line) return valueOf(line.result) as T;
          if (line.piece.thinking) onText?.('thinking', line.piece.thinking);
          if (line.piece.text) onText?.('text', line.piece.text);
        }
      }
      throw new Error('the stream ended before the reply did');
    } catch (error) {
      if (error instanceof ProblemError) throw error;
      return fail('model_failed', `The embedded model's reply broke off: ${toProblem(error).message}`, {
        retryable: true,
      });
    }
  }
}
