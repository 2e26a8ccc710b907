import { DEFAULT_PROVIDER, type ProviderName } from '@protocol/team/model';
import type { ModelSettings } from '@protocol/team/team';
import { changeSettings, useSettings } from '../../entities/settings/store';
import { patched } from '../../entities/team/edits';

/** What each provider was set to while this page lived, so that a look at another loses nothing. */
const left = new Map<ProviderName, ModelSettings>();

export function changeModel(values: Partial<ModelSettings>): void {
  void changeSettings({ default_model: patched(useSettings.getState().default_model, values) });
}

export function changeProvider(provider: ProviderName): ModelSettings {
  const current = useSettings.getState().default_model;
  left.set(current.provider ?? DEFAULT_PROVIDER, current);
  const default_model = left.get(provider) ?? { provider };
  void changeSettings({ default_model });
  return default_model;
}
