// The mode and the folder of the open chat. The engine has those of its last run, so only newer choices are kept here.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { modeOf } from '@domain/features/modes';
import { toProblem } from '@domain/problem';
import { chosenFolderOf } from '@domain/run/chosen-folder';
import type { Mode } from '@protocol/events/mode';
import { api } from '../../bridge/api';
import { useRun } from '../run/store';
import { teamPath, useTeam } from '../team/store';
import { chatKey, useChat, useChatKey } from './store';

interface Choices {
  mode?: Mode;
  workspace?: string;
}

/** By chat, or by team for a chat that has not begun. There the folder stays, for the team's next new chat. */
const useUnsent = create<Record<string, Choices | undefined>>()(
  persist(() => ({}), { name: 'muster.choices' }),
);

const keyOf = (chatId: string | null): string => chatId ?? teamPath();

function choose(choices: Choices, key = chatKey()): void {
  useUnsent.setState((all) => ({ [key]: { ...all[key], ...choices } }));
}

export const unsentChoices = (chatId: string | null): Choices => useUnsent.getState()[keyOf(chatId)] ?? {};

/** A run has begun with them. */
export function forgetChoices(chatId: string | null, team: string): void {
  if (chatId === null) choose({ mode: undefined }, team);
  else useUnsent.setState({ [chatId]: undefined });
}

/** A run that has not ended takes it at once. */
export async function chooseMode(mode: Mode): Promise<void> {
  const { runs, chatId } = useChat.getState();
  const key = keyOf(chatId);
  const open = runs.filter(({ ended_at }) => ended_at === null);
  choose({ mode: runs.at(-1)?.ended_at === null ? undefined : mode }, key);
  for (const { run_id } of open)
    await api.call('run.set_mode', { run_id, mode }).catch((error: unknown) => {
      if (toProblem(error).code !== 'run_not_active') throw error;
      choose({ mode }, key);
    });
}

/** Without a path, the chat goes back to the team's workspace. Rejects for a folder that cannot be one. */
export async function chooseFolder(path?: string): Promise<void> {
  const { chatId } = useChat.getState();
  const own = useTeam.getState().file?.workspace;
  const team_path = teamPath();
  const folder = path === undefined ? own : await api.call('chat.check_folder', { team_path, path });
  choose({ workspace: folder === own ? undefined : folder }, team_path);
  if (chatId !== null) choose({ workspace: folder }, chatId);
}

export interface ChatChoices {
  mode: Mode;
  /** The real folder. Empty until it is known. */
  folder: string;
  /** What to call it. */
  name: string;
  /** It is not the team's own workspace. */
  isChosen: boolean;
  /** Where a chat that was forked works. */
  copy?: string;
}

export function useChatChoices(): ChatChoices {
  const file = useTeam((store) => store.file);
  const key = useChatKey();
  const unsent = useUnsent((all) => all[key]);
  const last = useChat(({ runs }) => runs.at(-1)?.run_id);
  const { state: read } = useRun(last);
  const state = read?.start.imported ? undefined : read;
  const own = last === undefined || read ? file?.workspace : undefined;
  const folder = unsent?.workspace ?? (state && chosenFolderOf(state.start)) ?? own ?? '';
  const isChosen = folder !== '' && folder !== file?.workspace;
  return {
    mode: unsent?.mode ?? (state ? modeOf(state) : 'ask'),
    folder,
    name:
      isChosen || file?.team.workspace
        ? (/[^/\\]+(?=[/\\]*$)/.exec(folder)?.[0] ?? folder)
        : 'Team’s own folder',
    isChosen,
    copy: state?.start.copied_from === folder ? state.start.workspace : undefined,
  };
}
