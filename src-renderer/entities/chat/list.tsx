// Chats as the lists of them show them.
import { LoaderCircle } from 'lucide-react';
import type { ReactElement } from 'react';
import { isBatchChat } from '@domain/batches';
import type { Input, Notice } from '@protocol/api';
import type { ChatSummary } from '@protocol/commands/chats';
import type { Wait } from '@protocol/commands/runs';
import { type Answer, useCall } from '../../bridge/use-call';
import { Status } from '../../ui/looks/phase';
import { when } from '../../ui/text/format';
import { WAIT_LOOKS } from '../run/waits';

const REST_MS = 500;

export function changesChats(notice: Notice): boolean {
  if (notice.type !== 'run') return notice.type === 'run_deleted' || notice.type === 'chats';
  const { chat_id, run_id } = notice.run;
  return !(isBatchChat(chat_id) && chat_id.endsWith(run_id));
}

export function useChats(filter: Input<'chat.list'>): Answer<ChatSummary[]> {
  return useCall('chat.list', filter, changesChats, REST_MS);
}

/** Says that a chat waits or runs, or else when it was last written in. */
export function ChatMark({ chat, wait }: { chat: ChatSummary; wait?: Wait }): ReactElement {
  if (wait) return <Status {...WAIT_LOOKS[wait]} tone="amber" />;
  if (chat.running) return <Status label="Running" Icon={LoaderCircle} tone="indigo" />;
  return <span className="faint">{when(chat.updated_at)}</span>;
}
