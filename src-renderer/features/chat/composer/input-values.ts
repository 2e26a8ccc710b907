// What the user has typed for the open team's inputs. The engine knows those of a chat's last run.
import { create } from 'zustand';
import type { InputValues } from '@domain/team/inputs';
import { teamPath, useTeam } from '../../../entities/team/store';

export const useInputs = create<Record<string, InputValues | undefined>>(() => ({}));

export const inputsKey = (chatId: string | null): string => chatId ?? teamPath();

export function typeInput(chatId: string | null, name: string, value = ''): void {
  const key = inputsKey(chatId);
  useInputs.setState((all) => ({ [key]: { ...all[key], [name]: value } }));
}

export function typedInputs(chatId: string | null): InputValues {
  const { inputs = {} } = useTeam.getState().team;
  const typed = Object.entries(useInputs.getState()[inputsKey(chatId)] ?? {});
  return Object.fromEntries(typed.filter(([name]) => Object.hasOwn(inputs, name)));
}
