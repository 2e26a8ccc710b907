// What the engine, the window and the CLI all need to know of each provider. `models/providers` has their clients.
import { DEFAULT_PROVIDER, type ProviderName } from '../protocol/team/model';
import { LocalProvider } from '../protocol/views/model-setup';

export interface ProviderInfo {
  title: string;
  note: string;
  /** `engine`: in Muster itself. `server`: wherever the address says. `service`: at its maker's, unless an address is set. */
  runsOn: 'engine' | 'server' | 'service';
  /** For an empty address field. */
  addressHint?: string;
  /** Its maker's own address, and the variables whose key is sent there, and nowhere else. */
  service?: { address: string; keyVariables: string[] };
}

export const PROVIDERS: Record<ProviderName, ProviderInfo> = {
  embedded: { title: 'Embedded', note: 'Runs inside Muster.', runsOn: 'engine' },
  ollama: {
    title: 'Ollama',
    note: 'On this machine, or on another.',
    runsOn: 'server',
    addressHint: 'OLLAMA_HOST, or 127.0.0.1:11434',
  },
  openai: {
    title: 'OpenAI-compatible',
    note: 'OpenAI, LM Studio, llama.cpp, vLLM and others.',
    runsOn: 'server',
    addressHint: 'http://127.0.0.1:1234/v1',
    service: { address: 'https://api.openai.com/v1', keyVariables: ['OPENAI_API_KEY'] },
  },
  anthropic: {
    title: 'Anthropic',
    note: 'Claude, with your API key.',
    runsOn: 'service',
    service: { address: 'https://api.anthropic.com/v1', keyVariables: ['ANTHROPIC_API_KEY'] },
  },
  google: {
    title: 'Google',
    note: 'Gemini, with your API key.',
    runsOn: 'service',
    service: {
      address: 'https://generativelanguage.googleapis.com/v1beta',
      keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
    },
  },
};

export const providerInfo = (provider: ProviderName = DEFAULT_PROVIDER): ProviderInfo => PROVIDERS[provider];

/** Whether Muster can download its models. */
export function isLocalProvider(provider: string | undefined): provider is LocalProvider {
  return LocalProvider.options.some((local) => local === provider);
}

/** Where calls go if the settings themselves say so: by an address, or by a provider that is a service. */
export function namedServer({
  provider,
  base_url,
}: {
  provider?: ProviderName;
  base_url?: string;
}): string | undefined {
  const { runsOn, service } = providerInfo(provider);
  return base_url ?? (runsOn === 'service' ? service?.address : undefined);
}
