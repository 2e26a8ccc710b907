import type { EmbeddingModel } from '../protocol/views/search-index';
import { providerFor } from './provider';
import { withRetries } from './retry';

const RETRY_MS = 30_000;

/** `key` is the same wherever the vectors are. The embedded provider's address changes at each start. */
export function embedderOf({ server, name, hosted }: EmbeddingModel, retryMs = RETRY_MS) {
  return {
    key: [server.provider, name, ...(server.provider === 'embedded' ? [] : [server.base_url])].join(' '),
    hosted,
    embed: (texts: string[]): Promise<number[][]> =>
      withRetries(async () => (await providerFor(server)).embed(name, texts), AbortSignal.timeout(retryMs)),
  };
}
