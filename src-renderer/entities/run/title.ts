import { isCheckChat } from '@domain/checks';
import { subjectOfMessage } from '@domain/files/attached';
import type { RunSummary } from '@protocol/events/events';
import { oneLine } from '../../ui/text/format';

/** One line that names a message: its words or, with none, its files. */
export const titleOfMessage = (message: string): string => oneLine(subjectOfMessage(message));

/** Says where it did not come from a message of the user's own. */
export function titleOfRun({ prompt, chat_id, forked_from }: RunSummary): string {
  return `${isCheckChat(chat_id) ? 'Check: ' : forked_from ? 'Fork: ' : ''}${titleOfMessage(prompt)}`;
}
