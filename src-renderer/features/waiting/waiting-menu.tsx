// Runs that wait for the user out of sight: in another chat, or another team.
import { Hand } from 'lucide-react';
import type { ReactElement } from 'react';
import type { WaitingRun } from '@protocol/commands/runs';
import { useCall } from '../../bridge/use-call';
import { useChat } from '../../entities/chat/store';
import { goTo } from '../../entities/navigation/open-team';
import { titleOfMessage } from '../../entities/run/title';
import { WAIT_LOOKS } from '../../entities/run/waits';
import { Button } from '../../ui/controls/button';
import { Menu, MenuItem, MenuNote } from '../../ui/overlays/menu';
import './waiting.css';

function Item({ run: { wait, prompt, team_path, chat_id } }: { run: WaitingRun }): ReactElement {
  const { label, Icon } = WAIT_LOOKS[wait];
  return (
    <MenuItem
      icon={<Icon />}
      label={titleOfMessage(prompt)}
      detail={label}
      onSelect={() => goTo(team_path, chat_id)}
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
