import { SquarePen } from 'lucide-react';
import { type ReactElement, type ReactNode, type UIEvent, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { takeDroppedFolder } from '../../entities/chat/dropped-folder';
import { useChats } from '../../entities/chat/list';
import { openChat, useChat } from '../../entities/chat/store';
import { titleOfMessage } from '../../entities/run/title';
import { useTeamPath } from '../../entities/team/store';
import { CommandItem } from '../../entities/window/command-button';
import { Button, IconButton } from '../../ui/controls/button';
import { ChoiceMenu, MenuItem, MenuLine, MenuNote } from '../../ui/overlays/menu';
import { Loading } from '../../ui/states';
import { counted, when } from '../../ui/text/format';
import { useDrop } from '../../ui/use-drop';
import { useFollow } from '../../ui/use-follow';
import { ChatChoices } from './composer/choices';
import { Composer } from './composer/composer';
import { RunInputs } from './composer/inputs';
import { ModelBanner } from './composer/model-banner';
import { NoLead } from './composer/no-lead';
import { addFiles } from './composer/uploads';
import { DeleteChat } from './delete';
import { FolderIndex } from './documents/folder-index';
import { Turn, type TurnParts } from './turn/turn';
import { Welcome } from './welcome';
import './chat.css';
import './skills.css';

/** Each turn on screen loads its whole run, so a long chat comes a page at a time. */
const TURNS_PER_PAGE = 6;
/** A user who scrolls up to here gets the page before. */
const NEAR_TOP_PX = 400;

const CHATS_IN_MENU = 30;

function ChatItems(): ReactElement {
  const openId = useChat(({ chatId }) => chatId);
  const { value: chats, problem } = useChats({ team_path: useTeamPath(), limit: CHATS_IN_MENU });
  return (
    <>
      <MenuNote>
        {problem?.message ?? (chats?.length === 0 ? 'This team has no chats yet.' : 'Chats')}
      </MenuNote>
      {chats?.map(({ chat_id, title, updated_at }) => (
        <MenuItem
          key={chat_id}
          label={titleOfMessage(title)}
          detail={when(updated_at)}
          current={chat_id === openId}
          onSelect={() => void openChat(chat_id)}
        />
      ))}
      <MenuLine />
      <CommandItem id="chat.search" />
      {['rename', 'pin', 'export'].map((action) => (
        <CommandItem key={action} id={`chat.${action}`} />
      ))}
    </>
  );
}

function Turns({ parts }: { parts: TurnParts }): ReactElement {
  const runIds = useChat(useShallow(({ runs }) => runs.map(({ run_id }) => run_id)));
  const [firstWanted, setFirstShown] = useState(Math.max(0, runIds.length - TURNS_PER_PAGE));
  // Deleting runs may leave none that far down.
  const firstShown = Math.min(firstWanted, runIds.length - 1);
  const scroller = useFollow(runIds.length);
  const lastTop = useRef(0);
  const showEarlier = (): void => setFirstShown(Math.max(0, firstShown - TURNS_PER_PAGE));
  function onScroll({ currentTarget }: UIEvent<HTMLElement>): void {
    const { scrollTop } = currentTarget;
    if (firstShown > 0 && scrollTop < Math.min(lastTop.current, NEAR_TOP_PX)) {
      // The browser keeps what is in view in its place, but not at the very top.
      currentTarget.scrollTop = Math.max(scrollTop, 1);
      showEarlier();
    }
    lastTop.current = scrollTop;
  }
  return (
    <div ref={scroller} className="pane-body" onScroll={onScroll}>
      <div className="turns stack">
        {firstShown > 0 && (
          <Button className="earlier" onClick={showEarlier}>
            Show earlier ({counted(firstShown, 'run')})
          </Button>
        )}
        {runIds.slice(firstShown).map((runId, at, shown) => (
          <Turn
            key={runId}
            runId={runId}
            parts={parts}
            isLast={runId === runIds.at(-1)}
            above={shown[at - 1]}
          />
        ))}
      </div>
    </div>
  );
}

interface ChatProps {
  /** Under the chat's bar. */
  head: ReactNode;
  /** Above the message box. */
  foot: ReactNode;
  parts: TurnParts;
}

export function Chat({ head, foot, parts }: ChatProps): ReactElement {
  const chatId = useChat((store) => store.chatId);
  const loading = useChat((store) => store.loading);
  const first = useChat(({ runs }) => runs[0]?.prompt);
  const [listed] = useChats({ chat_id: chatId ?? '-' }).value ?? [];
  const title = first && titleOfMessage(listed?.title ?? first);
  const [over, fileDrop] = useDrop('Files', (data) => takeDroppedFolder(data) || addFiles([...data.files]));
  return (
    <section className="chat pane" aria-label="Chat" data-takes-files={over} {...fileDrop}>
      <h2 className="unseen">Chat</h2>
      <header className="pane-bar">
        <ChoiceMenu label="Chats" chosen={title ?? 'New chat'} className="chat-title">
          <ChatItems />
        </ChoiceMenu>
        <span className="grow" />
        <DeleteChat />
        <IconButton label="New chat" Icon={SquarePen} onClick={() => void openChat(null)} />
      </header>
      {head}
      {title !== undefined && !loading ? (
        <Turns key={chatId} parts={parts} />
      ) : (
        <div className="pane-body">{loading ? <Loading /> : <Welcome />}</div>
      )}
      <div className="chat-foot stack">
        <NoLead />
        <ModelBanner />
        {foot}
        <FolderIndex />
        <RunInputs />
        <Composer />
        <ChatChoices />
      </div>
    </section>
  );
}
