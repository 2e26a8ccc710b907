// What the app opens on: whatever waits for the user, the recent chats and the teams.
import { FileExclamationPoint, Import, LayoutTemplate, MessagesSquare, Plus, Users } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useCall } from '../../bridge/use-call';
import { ChatMark, useChats } from '../../entities/chat/list';
import { createTeam, goTo } from '../../entities/navigation/open-team';
import { aboutTeam } from '../../entities/navigation/team-names';
import { titleOfMessage } from '../../entities/run/title';
import { WAIT_LOOKS, useWaitingRuns } from '../../entities/run/waits';
import { useTeamPath } from '../../entities/team/store';
import { showDialog, showStart } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { Status } from '../../ui/looks/phase';
import { reporting } from '../../ui/overlays/toasts';
import { Pending } from '../../ui/states';
import './home.css';

const RECENT_CHATS = 8;

interface EntryProps {
  icon: ReactNode;
  title: string;
  about: string;
  autoFocus?: boolean;
  onOpen: () => unknown;
  children?: ReactNode;
}

function Entry({ icon, title, about, autoFocus, onOpen, children }: EntryProps): ReactElement {
  return (
    <li>
      <button
        type="button"
        className="home-entry row hoverable"
        autoFocus={autoFocus}
        onClick={reporting(onOpen)}
      >
        {icon}
        <span className="grow">
          <strong className="clip">{title}</strong>
          <span className="faint clip">{about}</span>
        </span>
        {children}
      </button>
    </li>
  );
}

export function Home(): ReactElement {
  const open = useTeamPath();
  const { value: teams, problem } = useCall('team.list', {});
  const waiting = useWaitingRuns();
  const { value: all = [] } = useChats({ limit: 4 * RECENT_CHATS });
  const names = new Map(teams?.map(({ path, name }) => [path, name]));
  const chats = all
    .filter(
      ({ chat_id, team_path }) => names.has(team_path) && !waiting.some((run) => run.chat_id === chat_id),
    )
    .slice(0, RECENT_CHATS);
  return (
    <div className="home" role="region" aria-label="Home">
      <header className="row">
        <h1 className="grow">Home</h1>
        <Button Icon={Import} onClick={() => showDialog('import')}>
          Import…
        </Button>
        <Button Icon={LayoutTemplate} onClick={() => showStart('templates')}>
          Templates…
        </Button>
        <Button look="primary" Icon={Plus} onClick={createTeam}>
          New team
        </Button>
      </header>
      <div className="stack">
        {waiting.length > 0 && (
          <section aria-label="Waiting for you">
            <h2>Waiting for you</h2>
            <ul className="outlined ruled">
              {waiting.map(({ run_id, chat_id, team_path, team_name, prompt, wait }) => (
                <Entry
                  key={run_id}
                  icon={<MessagesSquare />}
                  title={titleOfMessage(prompt)}
                  about={team_name}
                  onOpen={() => goTo(team_path, chat_id)}
                >
                  <Status {...WAIT_LOOKS[wait]} tone="amber" />
                </Entry>
              ))}
            </ul>
          </section>
        )}
        <section aria-label="Recent chats">
          <h2>Recent chats</h2>
          {chats.length === 0 ? (
            <p className="faint">Open a team, and ask it something.</p>
          ) : (
            <ul className="outlined ruled">
              {chats.map((chat) => (
                <Entry
                  key={chat.chat_id}
                  icon={<MessagesSquare />}
                  title={titleOfMessage(chat.title)}
                  about={names.get(chat.team_path) ?? chat.team_name}
                  onOpen={() => goTo(chat.team_path, chat.chat_id)}
                >
                  <ChatMark chat={chat} />
                </Entry>
              ))}
            </ul>
          )}
        </section>
      </div>
      <section aria-label="Teams">
        <h2>Teams</h2>
        {teams ? (
          <ul className="outlined ruled">
            {teams
              .toSorted((a, b) => Number(b.path === open) - Number(a.path === open))
              .map((team) => (
                <Entry
                  key={team.path}
                  icon={team.problem ? <FileExclamationPoint /> : <Users />}
                  title={team.name}
                  about={aboutTeam(team, teams)}
                  autoFocus={team.path === open}
                  onOpen={() => goTo(team.path)}
                >
                  {team.path === open && <span className="faint">Last opened</span>}
                </Entry>
              ))}
          </ul>
        ) : (
          <Pending problem={problem} />
        )}
      </section>
    </div>
  );
}
