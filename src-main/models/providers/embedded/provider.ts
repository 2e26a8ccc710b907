import { ProblemError } from '../../../domain/problem';
import type { InstalledModel, ModelReply, ResolvedModel } from '../../../protocol/team/model';
import { type ModelCapabilities, type ModelTraits, capabilitiesFrom, samplingFor } from '../../capabilities';
import { askGateway } from '../../embedded/client';
import { EMBED_TIMEOUT_MS, noToolsIn } from '../../http/send';
import type { ChatRequest, Provider } from '../../provider';

/** The `embedded` provider, as an agent sees it: a client of the engine's gateway. */
export default class EmbeddedProvider implements Provider {
  constructor(private readonly model: ResolvedModel) {}

  list(): Promise<InstalledModel[]> {
    return askGateway(this.model, { op: 'list' });
  }

  async describe(signal?: AbortSignal): Promise<ModelCapabilities> {
    const traits = await askGateway<ModelTraits>(
      this.model,
      { op: 'describe', name: this.model.name },
      signal,
    );
    return capabilitiesFrom(this.model, traits);
  }

  async load({ name, contextTokens, thinking }: ModelCapabilities): Promise<void> {
    await askGateway(this.model, { op: 'load', name, context_tokens: contextTokens, thinking });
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
    return askGateway(
      this.model,
      { op: 'chat', name: capabilities.name, messages, format, ...sampling },
      signal,
      ({ thinking, text }) => {
        if (thinking) onText('thinking', thinking);
        if (text) onText('text', text);
      },
    );
  }

  embed(name: string, texts: string[]): Promise<number[][]> {
    return askGateway(this.model, { op: 'embed', name, texts }, AbortSignal.timeout(EMBED_TIMEOUT_MS));
  }
}
