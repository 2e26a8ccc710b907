import { Search, SquarePen } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useDeferredValue, useRef, useState } from 'react';
import { CHAT_MAX, type ChatMatch } from '@protocol/commands/chats';
import { useCall } from '../../bridge/use-call';
import { ChatMark, changesChats, useChats } from '../../entities/chat/list';
import { focusMessage, openChat, useChat } from '../../entities/chat/store';
import { titleOfMessage } from '../../entities/run/title';
import { useWaitingRuns } from '../../entities/run/waits';
import { useTeamPath } from '../../entities/team/store';
import { Button, IconButton } from '../../ui/controls/button';
import { Callout, Pending } from '../../ui/states';
import { ChatMenu } from './actions';
import './chats.css';

const CHATS_PER_PAGE = 100;
const SEARCH_REST_MS = 200;

function Rows({ title, chats }: { title: string; chats: ChatMatch[] }): ReactElement | null {
  const openId = useChat(({ chatId }) => chatId);
  const waits = new Map(useWaitingRuns().map(({ chat_id, wait }) => [chat_id, wait]));
  if (chats.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <ul>
        {chats.map((chat) => {
          const { chat_id, around } = chat;
          return (
            <li key={chat_id} className="row hoverable" data-open={chat_id === openId}>
              <button
                type="button"
                className="chat-row grow"
                aria-current={chat_id === openId}
                onClick={() => void openChat(chat_id)}
              >
                <span className="clip" title={titleOfMessage(chat.title)}>
                  {titleOfMessage(chat.title)}
                </span>
                {around ? (
                  <span className="faint clip">
                    {around[0].slice(-16)}
                    <mark>{around[1]}</mark>
                    {around[2]}
                  </span>
                ) : (
                  <ChatMark chat={chat} wait={waits.get(chat_id)} />
                )}
              </button>
              <ChatMenu chat={chat} />
            </li>
          );
        })}
      </ul>
    </section>
  );
}

function Matches({ team_path, text }: { team_path: string; text: string }): ReactElement {
  const { value: chats, problem } = useCall('chat.search', { team_path, text }, changesChats, SEARCH_REST_MS);
  if (!chats) return <Pending problem={problem} />;
  return chats.length > 0 ? (
    <Rows title="Matches" chats={chats} />
  ) : (
    <p className="faint">No chat has this text.</p>
  );
}

function All({ team_path }: { team_path: string }): ReactElement | null {
  const [limit, setLimit] = useState(CHATS_PER_PAGE);
  const pinned = useChats({ team_path, pinned: true }).value ?? [];
  const { value: recent, problem } = useChats({ team_path, limit });
  if (!recent) return problem ? <Callout {...problem} /> : null;
  return (
    <>
      {recent.length === 0 && <p className="faint">This team has no chats yet.</p>}
      <Rows title="Pinned" chats={pinned} />
      <Rows title="Recent" chats={recent.filter((chat) => !chat.pinned)} />
      {recent.length === limit && (
        <Button look="quiet" onClick={() => setLimit(limit + CHATS_PER_PAGE)}>
          Show earlier chats
        </Button>
      )}
    </>
  );
}

/** The open team's chats. The arrow keys lead from its search box through them. */
export function ChatList(): ReactElement {
  const team_path = useTeamPath();
  const [typed, setTyped] = useState('');
  const text = useDeferredValue(typed.trim());
  const list = useRef<HTMLElement>(null);
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [...(list.current?.querySelectorAll<HTMLElement>('input, .chat-row') ?? [])];
    const at = stops.findIndex((stop) => stop === event.target);
    if (!step || at < 0) return;
    event.preventDefault();
    stops[at + step]?.focus();
  }
  return (
    <nav ref={list} className="chat-list pane" aria-label="Chats" onKeyDown={onKeyDown}>
      <header className="pane-bar">
        <label className="chat-search row grow">
          <Search />
          <input
            type="search"
            className="grow"
            aria-label="Search the chats"
            placeholder="Search"
            maxLength={CHAT_MAX.searchChars}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </label>
        <IconButton label="Start a chat" Icon={SquarePen} onClick={() => openChat(null).then(focusMessage)} />
      </header>
      <div className="pane-body">
        {text ? <Matches team_path={team_path} text={text} /> : <All team_path={team_path} />}
      </div>
    </nav>
  );
}
