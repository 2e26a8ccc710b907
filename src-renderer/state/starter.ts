import { api } from '../bridge/api';
import { setDraft, useChat } from './chat';
import { openTeam } from './teams';

/** Opens the team that answers from a folder with no model, by default from Muster's docs. Rejects with a problem. */
export async function openAskTeam(folder?: string): Promise<void> {
  const { path } = await api.call('starter.open', { folder });
  await openTeam(path);
  // This puts the focus in the message box, and keeps what was typed there.
  setDraft(useChat.getState().draft);
}
