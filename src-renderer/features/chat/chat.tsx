import { ChevronDown, MessagesSquare, SquarePen } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { nameOf } from '@domain/team/agents';
import { isAskTeam } from '@domain/team/ask-team';
import { useCall } from '../../bridge/use-call';
import { titleOf } from '../../state/attached';
import { openChat, setDraft, useChat } from '../../state/chat';
import { STARTER } from '../../state/presets';
import { useTeam, useTeamPath } from '../../state/team';
import { Button, IconButton } from '../../ui/button';
import { counted, when } from '../../ui/format';
import { Menu, MenuItem, MenuNote } from '../../ui/menu';
import { Empty, Loading } from '../../ui/states';
import { useFollow } from '../../ui/use-follow';
import { AskWelcome } from './ask-welcome';
import { Composer } from './composer';
import { DeleteChat } from './delete';
import { RunInputs } from './inputs';
import { ModelBanner } from './model-banner';
import { NoLead } from './no-lead';
import { Turn, type TurnProps } from './turn';
import { useFileDrop } from './upload-controls';
import './chat.css';
import './skills.css';

/** Each turn on show loads its whole run, so a long chat comes a page at a time. */
const TURNS_PER_PAGE = 20;

function ChatItems(): ReactElement {
  const openId = useChat(({ chatId }) => chatId);
  const { value: chats, problem } = useCall(
    'chat.list',
    { team_path: useTeamPath() },
    ({ type }) => type === 'run',
  );
  return (
    <>
      <MenuNote>
        {problem?.message ?? (chats?.length === 0 ? 'This team has no chats yet.' : 'Chats')}
      </MenuNote>
      {chats?.map(({ chat_id, title, updated_at }) => (
        <MenuItem
          key={chat_id}
          label={titleOf(title)}
          detail={when(updated_at)}
          current={chat_id === openId}
          onSelect={() => void openChat(chat_id)}
        />
      ))}
    </>
  );
}

function Welcome(): ReactElement {
  const { agents, lead, sample: own } = useTeam(({ team }) => team);
  const hasDraft = useChat(({ draft }) => draft !== '');
  const leader = agents.find(({ id }) => id === lead);
  const asksFolder = useTeam(({ team }) => isAskTeam(team));
  if (asksFolder) return <AskWelcome />;
  if (!leader)
    return (
      <Empty
        Icon={MessagesSquare}
        title="Nobody to talk to yet"
        text={
          agents.length > 0
            ? 'Your messages go to the lead.'
            : 'Add an agent to the canvas. The first one becomes the lead.'
        }
      />
    );
  const suitsSample = STARTER.agents.every(({ id }) => agents.some((agent) => agent.id === id));
  const sample = own ?? (suitsSample && STARTER.request);
  return (
    <Empty
      Icon={MessagesSquare}
      title="Ask your team"
      text={`${nameOf(leader)} gets your message. You see who is asked, and what each answers.`}
    >
      {sample && !hasDraft && (
        <Button className="sample" onClick={() => setDraft(sample)}>
          {sample}
        </Button>
      )}
    </Empty>
  );
}

function Turns({ Changes }: Pick<TurnProps, 'Changes'>): ReactElement {
  const runs = useChat((store) => store.runs);
  const [firstWanted, setFirstShown] = useState(Math.max(0, runs.length - TURNS_PER_PAGE));
  // Deleting runs may leave none that far down.
  const firstShown = Math.min(firstWanted, runs.length - 1);
  const scroller = useFollow({ restart: runs.length });
  return (
    <div ref={scroller} className="pane-body">
      <div className="turns">
        {firstShown > 0 && (
          <Button onClick={() => setFirstShown(Math.max(0, firstShown - TURNS_PER_PAGE))}>
            Show earlier ({counted(firstShown, 'run')})
          </Button>
        )}
        {runs.slice(firstShown).map((run, at, shown) => (
          <Turn
            key={run.run_id}
            run={run}
            Changes={Changes}
            isLast={run === runs.at(-1)}
            isRetry={shown[at - 1]?.answer === null && shown[at - 1]?.prompt === run.prompt}
          />
        ))}
      </div>
    </div>
  );
}

/** `head` stands under the chat's bar, and `foot` above the message box. */
export function Chat({
  head,
  foot,
  Changes,
}: { head: ReactNode; foot: ReactNode } & Pick<TurnProps, 'Changes'>): ReactElement {
  const chatId = useChat((store) => store.chatId);
  const loading = useChat((store) => store.loading);
  const title = useChat(({ runs }) => runs[0] && titleOf(runs[0].prompt));
  const fileDrop = useFileDrop();
  return (
    <section className="pane" aria-label="Chat" {...fileDrop}>
      <header className="pane-bar chat-bar">
        <Menu
          trigger={
            <Button look="quiet" className="chat-title" aria-label={`Chats: ${title ?? 'New chat'}`}>
              <span className="clip">{title ?? 'New chat'}</span>
              <ChevronDown />
            </Button>
          }
        >
          <ChatItems />
        </Menu>
        <span className="grow" />
        <DeleteChat />
        <IconButton label="New chat" Icon={SquarePen} onClick={() => void openChat(null)} />
      </header>
      {head}
      {title !== undefined && !loading ? (
        <Turns key={chatId} Changes={Changes} />
      ) : (
        <div className="pane-body">{loading ? <Loading /> : <Welcome />}</div>
      )}
      <div className="chat-foot stack">
        <NoLead />
        <ModelBanner />
        {foot}
        <RunInputs />
        <Composer />
      </div>
    </section>
  );
}
