import { create } from 'zustand';
import { isSecretReference } from '@domain/secrets/names';
import type { SecretList, Settings } from '@protocol/api';
import { api } from '../../bridge/api';
import { type Answer, useCall } from '../../bridge/use-call';
import { orToast } from '../../ui/overlays/toasts';

export const useSettings = create<Settings>(() => ({
  default_model: {},
  theme: 'system',
  last_team: null,
  last_chat: null,
}));

export async function loadSettings(): Promise<Settings> {
  useSettings.setState(await api.call('settings.get', {}));
  return useSettings.getState();
}

export function changeSettings(change: Partial<Settings>): Promise<boolean> {
  useSettings.setState(change);
  return orToast(api.call('settings.set', change));
}

export function useSecrets(): Answer<SecretList> {
  return useCall('secret.list', {}, 'skills');
}

export function checkKeyReference(text: string): string | undefined {
  return !text.trim() || isSecretReference(text)
    ? undefined
    : 'Write ${secret:NAME} or ${env:NAME}, not the key itself.';
}
