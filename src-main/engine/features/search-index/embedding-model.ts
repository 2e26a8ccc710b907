// Which model makes the vectors for a search, of documents or of agents.
import { isLoopback } from '../../../domain/addresses';
import { providerInfo } from '../../../domain/providers';
import { EMBEDDER } from '../../../models/catalog';
import { serversOf } from '../../../models/pool';
import type { ResolvedModel } from '../../../protocol/team/model';
import type { EmbeddingModel } from '../../../protocol/views/search-index';
import type { Core } from '../../core';
import { OLLAMA_CLOUD } from '../privacy/model-place';

export type EmbeddingParts = Pick<Core, 'agentSetup' | 'embedded'>;

function isHosted(server: ResolvedModel, name: string): boolean {
  if (providerInfo(server.provider).runsOn === 'service' || OLLAMA_CLOUD.test(name)) return true;
  return serversOf(server).some((address) => !isLoopback(new URL(address).hostname));
}

/** Muster's own, if it has been downloaded. It runs in the engine, whichever provider the chat model has. */
export async function ownEmbeddingModel({
  agentSetup,
  embedded,
}: EmbeddingParts): Promise<EmbeddingModel | undefined> {
  const file = await embedded.models.find(EMBEDDER.name).catch(() => undefined);
  if (file?.kind !== 'embedding') return undefined;
  return { server: agentSetup.resolve({ provider: 'embedded' }), name: file.name, hosted: false };
}

/** The one that the settings name, or else Muster's own. With `staysHere`, a hosted one is passed over. */
export async function embeddingModelFor(
  parts: EmbeddingParts,
  server: ResolvedModel,
  staysHere: boolean,
): Promise<EmbeddingModel | undefined> {
  const name = server.recorded ? undefined : server.embedding?.trim();
  const named = name ? { server, name, hosted: isHosted(server, name) } : undefined;
  return named && !(staysHere && named.hosted) ? named : ownEmbeddingModel(parts);
}
