import type {
  ChatMessage,
  InstalledModel,
  JsonSchema,
  ModelReply,
  ResolvedModel,
  ToolSpec,
} from '../protocol/model';
import { fail } from '../protocol/problem';

export interface ModelFacts {
  name: string;
  tools: boolean;
  /** The smaller of the setting and what the model was trained for. */
  contextTokens: number;
}

export interface ChatRequest {
  facts: ModelFacts;
  messages: ChatMessage[];
  tools?: ToolSpec[];
  format?: JsonSchema;
  signal: AbortSignal;
  onText(channel: 'text' | 'thinking', text: string): void;
}

/** A model server. Every method rejects with a `ProblemError` that names the mend. */
export interface Provider {
  list(): Promise<InstalledModel[]>;
  /** Checks that the model is there. Where none is named, this chooses one. */
  describe(signal?: AbortSignal): Promise<ModelFacts>;
  chat(request: ChatRequest): Promise<ModelReply>;
  embed(name: string, texts: string[]): Promise<number[][]>;
}

/** The client is loaded at first use, which keeps an idle agent small and quick to start. */
export async function providerFor(model: ResolvedModel): Promise<Provider> {
  if (model.provider !== 'ollama') {
    fail('provider_unavailable', `This version of Muster has no "${model.provider}" provider.`, {
      hint: "Set the model's provider to ollama.",
    });
  }
  const { OllamaProvider } = await import('./ollama');
  return new OllamaProvider(model);
}
