// What follows from the table of providers, for the engine, the window and the CLI alike.
import { DEFAULT_PROVIDER, type ProviderName } from '../protocol/team/model';
import { PROVIDERS, type ProviderInfo } from '../protocol/team/providers';
import type { ModelSettings } from '../protocol/team/team';
import { LocalProvider } from '../protocol/views/model-setup';

export const providerInfo = (provider: ProviderName = DEFAULT_PROVIDER): ProviderInfo => PROVIDERS[provider];

/** Whether Muster can download its models. */
export function isLocalProvider(provider: string | undefined): provider is LocalProvider {
  return LocalProvider.options.some((local) => local === provider);
}

/** Where calls go if the settings themselves say so: by an address, or by a provider that is a service. */
export function namedServer({ provider, base_url }: ModelSettings): string | undefined {
  const { runsOn, service } = providerInfo(provider);
  return base_url ?? (runsOn === 'service' ? service?.address : undefined);
}

/** A model that is named by its file's path is shown by the file's name. */
export function shortName(name: string): string {
  return /^([a-z]:)?[\\/]/i.test(name) ? name.replace(/^.*[\\/]/, '') : name;
}
