// A message is a list of parts, and what a provider wants back with one, such as a signature, travels in its
// `provider_data`. Providers on the AI SDK share `models/sdk`, whose requests go through Muster's own HTTP client, for
// its proxy, its size limits and its handling of keys. `describe` gives the one record of what a model can do. A task
// journals it with its first call, so an offline check prompts as the recorded run did.
import type {
  ChatMessage,
  InstalledModel,
  JsonSchema,
  ModelCapabilities,
  ModelReply,
  ResolvedModel,
  ToolSpec,
} from '../protocol/team/model';
import { onServer, serversOf } from './pool';
import { knownProvider } from './providers/registry';

export interface ChatRequest {
  capabilities: ModelCapabilities;
  messages: ChatMessage[];
  tools?: ToolSpec[];
  format?: JsonSchema;
  /** The caller's wishes for this one call. The user's settings win over both. */
  maxTokens?: number;
  temperature?: number;
  /** The reply ends before the first of these texts. */
  stop?: string[];
  /** A small model is not stopped for writing one passage again and again. */
  mayRepeat?: boolean;
  signal: AbortSignal;
  onText(channel: 'text' | 'thinking', text: string): void;
  /** The model wrote something that is no text, such as part of a tool call. */
  onProgress?(): void;
}

/** A model server. Every method rejects with a `ProblemError` that names the mend. */
export interface Provider {
  list(): Promise<InstalledModel[]>;
  /** Checks that the model is there. Where none is named, this chooses one. */
  describe(signal?: AbortSignal): Promise<ModelCapabilities>;
  /** Brings the model into memory, where the first call would otherwise wait for that. */
  load?(capabilities: ModelCapabilities): Promise<void>;
  chat(request: ChatRequest): Promise<ModelReply>;
  embed(name: string, texts: string[]): Promise<number[][]>;
}

export async function providerFor(model: ResolvedModel): Promise<Provider> {
  if (!model.pool) return serverFor(model);
  const servers = serversOf(model).map((address) => serverFor(onServer(model, address)));
  return poolOf(await Promise.all(servers), model.name !== '');
}

/** The default export of `providers/NAME/provider.ts`. */
type Client = new (model: ResolvedModel) => Provider;

const clients = new Map<string, Promise<{ default: Client }>>();

/** A client is loaded at first use, which keeps an idle agent small and quick to start. */
async function serverFor(model: ResolvedModel): Promise<Provider> {
  const name = knownProvider(model.provider);
  const loading: Promise<{ default: Client }> =
    clients.get(name) ?? import(`./providers/${name}/provider.ts`);
  clients.set(name, loading);
  return new (await loading).default(model);
}

/**
 * Several servers as one: the first that can answer does, and if none can, the first one's problem stands.
 * A run's chat calls do not come this way, because the engine's queue gives each its server.
 */
function poolOf(servers: Provider[], named: boolean): Provider {
  async function inTurn<T>(ask: (server: Provider) => Promise<T>): Promise<T> {
    const errors: unknown[] = [];
    for (const server of servers) {
      try {
        return await ask(server);
      } catch (error) {
        errors.push(error);
      }
    }
    throw errors[0];
  }
  return {
    list: () => inTurn((server) => server.list()),
    // A machine that is switched off is slow to fail, so all are asked at once where any answer will do.
    describe: (signal) =>
      named
        ? Promise.any(servers.map((server) => server.describe(signal))).catch(({ errors }: AggregateError) =>
            Promise.reject(errors[0]),
          )
        : inTurn((server) => server.describe(signal)),
    chat: (request) => inTurn((server) => server.chat(request)),
    embed: (name, texts) => inTurn((server) => server.embed(name, texts)),
  };
}
