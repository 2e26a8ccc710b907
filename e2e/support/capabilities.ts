import type { ModelCapabilities } from '../../src-main/protocol/team/model';

/** A record for a test that calls a provider without asking it about the model first. */
export const capabilitiesOf = (name: string, more: Partial<ModelCapabilities> = {}): ModelCapabilities => ({
  name,
  tools: true,
  toolMode: 'native',
  small: false,
  schemas: true,
  vision: false,
  thinks: false,
  thinking: 'default',
  hosted: false,
  contextTokens: 4096,
  replyTokens: 1024,
  pageChars: 3000,
  ...more,
});
