import { fail } from '@domain/problem';
import { isAskTeam } from '@domain/team/ask-team';
import { desktop } from '../../bridge/api';
import { orToast } from '../../ui/overlays/toasts';
import { openAskTeam } from '../navigation/open-team';
import { useTeam } from '../team/store';
import { chooseFolder } from './choices';
import { focusMessage, runningIn, useChat } from './store';

async function workIn([folder, ...others]: File[]): Promise<void> {
  if (!folder || others.length > 0) fail('bad_input', 'Drop one folder, with nothing beside it.');
  const path = desktop?.pathOf(folder);
  if (!path) fail('bad_input', 'A browser does not tell where a folder is. Choose it under the message box.');
  if (isAskTeam(useTeam.getState().team)) return openAskTeam(path);
  if (runningIn(useChat.getState())) fail('conflict', 'The chat can change its folder after this run.');
  await chooseFolder(path);
  focusMessage();
}

/** Makes a folder that was dropped the one that the chat works in. False if only files were dropped. */
export function takeDroppedFolder({ items, files }: DataTransfer): boolean {
  const hasFolder = [...items].some((item) => item.webkitGetAsEntry()?.isDirectory);
  if (hasFolder) void orToast(workIn([...files]));
  return hasFolder;
}
