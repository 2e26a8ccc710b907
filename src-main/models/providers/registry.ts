import { fail } from '../../domain/problem';
import type { ProviderName, ResolvedModel } from '../../protocol/team/model';
import {
  isPublic,
  normalizeAddress,
  normalizeOpenAiAddress,
  normalizeServiceAddress,
} from '../http/addresses';
import type { Provider } from '../provider';

export type Client = new (model: ResolvedModel) => Provider;

interface Registration {
  /** A client is loaded at first use, which keeps an idle agent small and quick to start. */
  load(): Promise<Client>;
  /** Absent for a provider that runs in the engine. */
  server?: {
    /** Gives the usual address for none, and else completes what was typed. */
    address(typed: string | undefined): string;
    /** Whether a service answers at that address, and not a machine of the user's. */
    isHosted(address: string): boolean;
  };
}

const REGISTRY: Record<ProviderName, Registration> = {
  embedded: { load: async () => (await import('../embedded/client')).EmbeddedProvider },
  ollama: {
    load: async () => (await import('./ollama/provider')).OllamaProvider,
    server: {
      address: (typed) => normalizeAddress(typed ?? process.env.OLLAMA_HOST ?? ''),
      isHosted: () => false,
    },
  },
  openai: {
    load: async () => (await import('./openai/provider')).OpenAiProvider,
    server: { address: (typed) => normalizeOpenAiAddress(typed ?? ''), isHosted: isPublic },
  },
  anthropic: {
    load: async () => (await import('./anthropic/provider')).AnthropicProvider,
    server: { address: (typed) => normalizeServiceAddress('anthropic', typed), isHosted: () => true },
  },
  google: {
    load: async () => (await import('./google/provider')).GoogleProvider,
    server: { address: (typed) => normalizeServiceAddress('google', typed), isHosted: () => true },
  },
};

export function registrationOf(provider: string): Registration {
  if (Object.hasOwn(REGISTRY, provider)) return REGISTRY[provider as ProviderName];
  return fail('provider_unavailable', `There is no model provider "${provider}".`, {
    hint: `Choose one of: ${Object.keys(REGISTRY).join(', ')}.`,
  });
}
