import { MessagesSquare, Users } from 'lucide-react';
import { useCall } from '../../bridge/use-call';
import { useChat } from '../../entities/chat/store';
import { goTo } from '../../entities/navigation/open-team';
import { aboutTeam } from '../../entities/navigation/team-names';
import { titleOfMessage } from '../../entities/run/title';
import { useTeamPath } from '../../entities/team/store';
import { type Command, useCommands } from '../../entities/window/commands';

const MOST_CHATS = 100;

/** Offers the other teams and chats as commands. It is mounted with the palette, so the lists are fresh. */
export function TeamAndChatCommands(): null {
  const team_path = useTeamPath();
  const chatId = useChat((store) => store.chatId);
  const teams = useCall('team.list', {}).value ?? [];
  const chats = useCall('chat.list', { team_path, limit: MOST_CHATS }).value ?? [];
  useCommands([
    ...teams.map((team): Command => ({
      id: `open-team:${team.path}`,
      label: teams.some((other) => other !== team && other.name === team.name)
        ? `${team.name} (${aboutTeam(team, teams)})`
        : team.name,
      group: 'Open a team',
      Icon: Users,
      disabled: team.path === team_path,
      run: () => goTo(team.path),
    })),
    ...chats.map(({ chat_id, title }): Command => ({
      id: `open-chat:${chat_id}`,
      label: titleOfMessage(title),
      group: 'Open a chat',
      Icon: MessagesSquare,
      disabled: chat_id === chatId,
      run: () => goTo(team_path, chat_id),
    })),
  ]);
  return null;
}
