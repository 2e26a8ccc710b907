// The folder that the user chose in a chat, which its later turns keep.
import { chosenFolderOf } from '../../domain/run/chosen-folder';
import type { Journal } from '../../journal/journal';
import type { TeamDocument } from '../../protocol/api';
import { type TeamPlace, placeOf } from '../agents/team-place';
import { checkFolder } from '../teams/chosen-folder';

/** Where a chat's next turn works: in the folder that is given, or else in the one that the chat has. */
export function placeOfChat(
  journal: Journal,
  home: string,
  document: TeamDocument,
  { chat_id, workspace }: { chat_id?: string; workspace?: string },
): TeamPlace {
  const last = chat_id === undefined ? undefined : journal.lastTurn(chat_id);
  const wanted = workspace ?? (last && chosenFolderOf(journal.startOf(last.run_id)));
  const chosen = wanted === undefined ? document.workspace : checkFolder(wanted, document, home);
  const place = placeOf(document);
  return chosen === place.workspace
    ? place
    : { ...place, workspace: chosen, team_workspace: place.workspace };
}
