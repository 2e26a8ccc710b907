import { fail } from '../../domain/problem';
import { providerInfo } from '../../domain/providers';
import { ProviderName } from '../../protocol/team/model';
import {
  isPublic,
  normalizeAddress,
  normalizeOpenAiAddress,
  normalizeServiceAddress,
} from '../http/addresses';

interface Registration {
  /** Absent for a provider that runs in the engine. */
  server?: {
    /** Gives the usual address for none, and else completes what was typed. */
    address(typed: string | undefined): string;
    /** Whether a service answers at that address, and not a machine of the user's. */
    isHosted(address: string): boolean;
  };
}

/** Fails for a name that is not in the table, as in settings that a newer Muster wrote. */
export function knownProvider(provider: string): ProviderName {
  return (
    ProviderName.options.find((name) => name === provider) ??
    fail('provider_unavailable', `There is no model provider "${provider}".`, {
      hint: `Choose one of: ${ProviderName.options.join(', ')}.`,
    })
  );
}

export function registrationOf(provider: string): Registration {
  const { runsOn, addressForm, service } = providerInfo(knownProvider(provider));
  if (runsOn === 'engine') return {};
  const address = (typed: string | undefined): string => {
    if (runsOn === 'service') return normalizeServiceAddress(service?.address ?? '', typed);
    if (addressForm === 'host') return normalizeAddress(typed ?? process.env.OLLAMA_HOST ?? '');
    return normalizeOpenAiAddress(typed ?? '');
  };
  const isHosted = (at: string): boolean => runsOn === 'service' || (service !== undefined && isPublic(at));
  return { server: { address, isHosted } };
}
