import type { Settings } from '@protocol/api';
import { create } from 'zustand';
import { api } from '../bridge/api';
import { attempt } from './toasts';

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
  return attempt(api.call('settings.set', change));
}
