// What can be done to a whole chat, from its row in the list or as a command for the open one.
import { Download, Ellipsis, Pencil, Pin, PinOff, Trash } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { create } from 'zustand';
import { CHAT_MAX, type ChatSummary } from '@protocol/commands/chats';
import { api } from '../../bridge/api';
import { useChats } from '../../entities/chat/list';
import { useChat } from '../../entities/chat/store';
import { DeleteDialog } from '../../entities/run/delete-dialog';
import { titleOfMessage } from '../../entities/run/title';
import { type Command, useCommands } from '../../entities/window/commands';
import { TextField } from '../../ui/controls/fields';
import { saveFile } from '../../ui/controls/files';
import { Dialog } from '../../ui/overlays/dialog';
import { IconMenu, MenuItem } from '../../ui/overlays/menu';
import { toast } from '../../ui/overlays/toasts';

const useAsking = create<{ rename?: ChatSummary; remove?: ChatSummary }>(() => ({}));
const close = (): void => useAsking.setState({}, true);

async function exportChat(chat_id: string): Promise<void> {
  const { file_name, text, note } = await api.call('chat.export', { chat_id });
  saveFile(file_name, new Blob([text], { type: 'text/markdown' }));
  if (note) toast({ text: note });
}

function actionsOn(chat: ChatSummary): (Omit<Command, 'group'> & Required<Pick<Command, 'Icon'>>)[] {
  const { chat_id, pinned } = chat;
  return [
    {
      id: 'chat.rename',
      label: 'Rename the chat…',
      Icon: Pencil,
      run: () => useAsking.setState({ rename: chat }),
    },
    {
      id: 'chat.pin',
      label: pinned ? 'Unpin the chat' : 'Pin the chat',
      Icon: pinned ? PinOff : Pin,
      run: () => api.call('chat.change', { chat_id, pinned: !pinned }),
    },
    {
      id: 'chat.export',
      label: 'Export the chat…',
      Icon: Download,
      words: 'markdown save',
      run: () => exportChat(chat_id),
    },
    {
      id: 'chat.delete',
      label: 'Delete the chat…',
      Icon: Trash,
      run: () => useAsking.setState({ remove: chat }),
    },
  ];
}

export function ChatMenu({ chat }: { chat: ChatSummary }): ReactElement {
  return (
    <IconMenu label={`Actions: ${titleOfMessage(chat.title)}`} Icon={Ellipsis} align="end">
      {actionsOn(chat).map(({ id, label, Icon, run }) => (
        <MenuItem key={id} icon={<Icon />} label={label} onSelect={run} />
      ))}
    </IconMenu>
  );
}

function RenameDialog({ chat: { chat_id, title } }: { chat: ChatSummary }): ReactElement {
  const [name, setName] = useState<string | undefined>(titleOfMessage(title).slice(0, CHAT_MAX.nameChars));
  return (
    <Dialog
      title="Rename chat"
      description="Without a name, it goes by its first message."
      action={{ label: 'Rename', run: () => api.call('chat.change', { chat_id, name: name ?? '' }) }}
      onClose={close}
    >
      <TextField label="Name" value={name} onChange={setName} />
    </Dialog>
  );
}

function OpenChatCommands({ chatId }: { chatId: string }): null {
  const [chat] = useChats({ chat_id: chatId }).value ?? [];
  useCommands(chat ? actionsOn(chat).map((action) => ({ ...action, group: 'Chat' })) : []);
  return null;
}

export function ChatDialogs(): ReactElement {
  const chatId = useChat((store) => store.chatId);
  const { rename, remove } = useAsking();
  return (
    <>
      {chatId !== null && <OpenChatCommands chatId={chatId} />}
      {rename && <RenameDialog chat={rename} />}
      {remove && (
        <DeleteDialog
          title="Delete this chat?"
          loss={`The messages and traces of “${titleOfMessage(remove.title)}” are erased.`}
          which={{ chat_id: remove.chat_id }}
          onClose={close}
        />
      )}
    </>
  );
}
