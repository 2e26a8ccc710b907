import { MessagesSquare, Users } from 'lucide-react';
import { useCall } from '../../bridge/use-call';
import { openChat, useChat } from '../../entities/chat/store';
import { openTeam } from '../../entities/navigation/open-team';
import { titleOfMessage } from '../../entities/run/title';
import { useTeamPath } from '../../entities/team/store';
import { type Command, useCommands } from '../../entities/window/commands';

const MOST_CHATS = 100;

/** Offers the other teams and chats as commands. It is mounted with the palette, so the lists are fresh. */
export function TeamAndChatCommands(): null {
  const team_path = useTeamPath();
  const chatId = useChat((store) => store.chatId);
  const teams = useCall('team.list', {}).value ?? [];
  const chats = useCall('chat.list', { team_path }).value ?? [];
  useCommands([
    ...teams.map(({ path, name }): Command => ({
      id: `open-team:${path}`,
      label: name,
      group: 'Open a team',
      Icon: Users,
      disabled: path === team_path,
      run: () => openTeam(path),
    })),
    ...chats.slice(0, MOST_CHATS).map(({ chat_id, title }): Command => ({
      id: `open-chat:${chat_id}`,
      label: titleOfMessage(title),
      group: 'Open a chat',
      Icon: MessagesSquare,
      disabled: chat_id === chatId,
      run: () => openChat(chat_id),
    })),
  ]);
  return null;
}
