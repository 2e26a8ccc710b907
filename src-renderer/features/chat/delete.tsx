import { Trash } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { RunSummary } from '@protocol/events/events';
import { runningIn, useChat } from '../../entities/chat/store';
import { DeleteDialog, type DeleteDialogProps } from '../../entities/run/delete-dialog';
import { IconButton } from '../../ui/controls/button';
import { counted } from '../../ui/text/format';

function Delete({ label, ...dialog }: { label: string } & Omit<DeleteDialogProps, 'onClose'>): ReactElement {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <IconButton label={label} Icon={Trash} onClick={() => setAsking(true)} />
      {asking && <DeleteDialog {...dialog} onClose={() => setAsking(false)} />}
    </>
  );
}

export function DeleteRun({ run: { run_id, status } }: { run: RunSummary }): ReactElement | null {
  if (status === 'running') return null;
  return (
    <Delete
      label="Delete run"
      title="Delete this run?"
      loss="Its messages and its trace are erased, and the chat no longer remembers it."
      which={{ run_ids: [run_id] }}
    />
  );
}

export function DeleteChat(): ReactElement | null {
  const chat_id = useChat(({ chatId }) => chatId);
  const deletable = useChat((chat) => (runningIn(chat) ? 0 : chat.runs.length));
  if (chat_id === null || deletable === 0) return null;
  return (
    <Delete
      key={chat_id}
      label="Delete chat"
      title="Delete this chat?"
      loss={`The messages and traces of its ${counted(deletable, 'run')} are erased.`}
      which={{ chat_id }}
    />
  );
}
