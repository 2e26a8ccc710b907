// The model providers. To add one, give it an entry here, and a folder of the same name in `models/providers`.

export interface ProviderInfo {
  title: string;
  note: string;
  /** `engine`: in Muster itself. `server`: wherever the address says. `service`: at its maker's, unless an address is set. */
  runsOn: 'engine' | 'server' | 'service';
  /** A server's address is the base of an API like OpenAI's, unless it is a host as in OLLAMA_HOST. */
  addressForm?: 'host';
  /** For an empty address field. */
  addressHint?: string;
  /** Its maker's own address, and the variables whose key is sent there, and nowhere else. */
  service?: { address: string; keyVariables: string[] };
  /** What other frameworks call it or its models, in the files that Muster imports. */
  importedAs?: RegExp;
}

export const PROVIDERS = {
  embedded: { title: 'Embedded', note: 'Runs inside Muster.', runsOn: 'engine' },
  ollama: {
    title: 'Ollama',
    note: 'On this machine, or on another.',
    runsOn: 'server',
    addressForm: 'host',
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
    importedAs: /anthropic|^claude-/i,
  },
  google: {
    title: 'Google',
    note: 'Gemini, with your API key.',
    runsOn: 'service',
    service: {
      address: 'https://generativelanguage.googleapis.com/v1beta',
      keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
    },
    importedAs: /google|gemini/i,
  },
} satisfies Record<string, ProviderInfo>;
