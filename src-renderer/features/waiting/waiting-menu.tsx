// Runs that wait for the user out of sight: in another chat, or another team.
import { CirclePause, Gauge, Hand, type LucideIcon, MessageCircleQuestionMark } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Wait, WaitingRun } from '@protocol/commands/runs';
import { useCall } from '../../bridge/use-call';
import { openChat, useChat } from '../../entities/chat/store';
import { openTeam } from '../../entities/navigation/open-team';
import { titleOfMessage } from '../../entities/run/title';
import { useTeamPath } from '../../entities/team/store';
import { Button } from '../../ui/controls/button';
import { Menu, MenuItem, MenuNote } from '../../ui/overlays/menu';
import './waiting.css';

const KINDS: Record<Wait, { label: string; Icon: LucideIcon }> = {
  approval: { label: 'Approval', Icon: Hand },
  question: { label: 'Question', Icon: MessageCircleQuestionMark },
  held: { label: 'Held message', Icon: CirclePause },
  limit: { label: 'At a limit', Icon: Gauge },
  paused: { label: 'Paused', Icon: CirclePause },
};

function Item({ run: { wait, prompt, team_path, chat_id } }: { run: WaitingRun }): ReactElement {
  const isOpen = useTeamPath() === team_path;
  const { label, Icon } = KINDS[wait];
  return (
    <MenuItem
      icon={<Icon />}
      label={titleOfMessage(prompt)}
      detail={label}
      onSelect={() => (isOpen ? openChat(chat_id) : openTeam(team_path, chat_id))}
    />
  );
}

export function WaitingMenu(): ReactElement {
  const chatId = useChat((store) => store.chatId);
  const { value: runs = [] } = useCall('run.waiting', { except_chat: chatId ?? undefined }, (notice) =>
    notice.type === 'run' ? notice.run.chat_id !== chatId : notice.type === 'run_deleted',
  );
  const teams = new Map(runs.map(({ team_path, team_name }) => [team_path, team_name]));
  // The region is always there, so that a screen reader announces what appears in it.
  return (
    <div aria-live="polite">
      {runs.length > 0 && (
        <Menu
          align="end"
          trigger={
            <Button className="waiting" Icon={Hand}>
              {runs.length === 1 ? '1 run waits' : `${runs.length} runs wait`} for you
            </Button>
          }
        >
          {[...teams].map(([path, name]) => (
            <div key={path} role="group" aria-label={name}>
              <MenuNote>{name}</MenuNote>
              {runs.map((run) => run.team_path === path && <Item key={run.run_id} run={run} />)}
            </div>
          ))}
        </Menu>
      )}
    </div>
  );
}
