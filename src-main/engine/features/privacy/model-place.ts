import { isLoopback } from '../../../domain/addresses';
import { providerInfo } from '../../../domain/providers';
import { mergeModel } from '../../../domain/team/model-layers';
import { registrationOf } from '../../../models/providers/registry';
import { DEFAULT_PROVIDER } from '../../../protocol/team/model';
import type { Agent, ModelSettings, Team } from '../../../protocol/team/team';
import type { Secrets } from '../../agents/secrets';

export const OLLAMA_CLOUD = /[:-]cloud$/i;

/** Where an agent's model runs, in words. Undefined for this machine, which an address that cannot be read is not. */
export function placeOfModel(
  secrets: Secrets,
  defaults: ModelSettings,
  team: Team,
  agent: Agent,
): string | undefined {
  const {
    provider = DEFAULT_PROVIDER,
    name = '',
    base_url,
    pool = [],
  } = mergeModel(defaults, team.model, agent.model);
  const { server } = registrationOf(provider);
  if (!server) return undefined;
  // Its address may be that of a gateway, but the model is never here.
  if (providerInfo(provider).runsOn === 'service') return providerInfo(provider).title;
  if (provider === 'ollama' && OLLAMA_CLOUD.test(name.trim())) return "Ollama's cloud";
  const addresses = [base_url, ...pool.filter((address) => address.trim() !== '')];
  return addresses
    .map((address) => {
      try {
        const { hostname } = new URL(server.address(secrets.resolve(address)));
        return isLoopback(hostname) ? undefined : hostname;
      } catch {
        return address;
      }
    })
    .find(Boolean);
}
