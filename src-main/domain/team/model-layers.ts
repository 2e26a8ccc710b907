import { DEFAULT_PROVIDER } from '../../protocol/team/model';
import type { ModelSettings } from '../../protocol/team/team';

const OF_A_SERVER = ['api_key', 'pool'] as const;
const OF_A_PROVIDER = [...OF_A_SERVER, 'base_url', 'name', 'embedding', 'price'] as const;

/**
 * The app's default, then the team's settings, then the agent's. Later layers override earlier ones key by key, but
 * nothing is inherited from a thing that was replaced: a key and a pool belong to their server, a price to its model,
 * and all of these to their provider. The app's default serves only teams that use its provider.
 */
export function mergeModel(defaults: ModelSettings, ...layers: (ModelSettings | undefined)[]): ModelSettings {
  const own = defaults.provider ?? DEFAULT_PROVIDER;
  // The embedded provider has no address, so a layer that gives one means a server.
  const implied = own === 'embedded' && layers.some((layer) => layer?.base_url) ? DEFAULT_PROVIDER : own;
  const provider = layers.findLast((layer) => layer?.provider)?.provider ?? implied;
  const inherited: ModelSettings = provider === own ? { ...defaults } : {};
  // With no address of its own, the default's key is for the provider's usual one.
  if (!defaults.base_url && layers.some((layer) => layer?.base_url))
    for (const key of OF_A_SERVER) delete inherited[key];
  const merged: ModelSettings = {};
  for (const layer of [inherited, ...layers]) {
    const given = Object.entries(layer ?? {}).filter(([, value]) => value !== undefined && value !== '');
    const next: ModelSettings = Object.fromEntries(given);
    const replaces = (key: 'provider' | 'base_url' | 'name'): boolean =>
      Boolean(next[key] && merged[key] && next[key] !== merged[key]);
    if (replaces('provider')) for (const key of OF_A_PROVIDER) delete merged[key];
    if (replaces('base_url')) for (const key of OF_A_SERVER) delete merged[key];
    if (replaces('name')) delete merged.price;
    Object.assign(merged, next);
  }
  return merged;
}
