import { BookOpen, FolderSearch, MessagesSquare } from 'lucide-react';
import type { ReactElement } from 'react';
import { nameOf } from '@domain/team/agents';
import { MANUAL_WORKSPACE, isAskTeam } from '@domain/team/ask-team';
import { SEARCH_DOCUMENTS } from '@protocol/team/skill';
import { useChatChoices } from '../../entities/chat/choices';
import { setDraft, useDraft } from '../../entities/chat/store';
import { STARTER } from '../../entities/team/presets';
import { useTeam } from '../../entities/team/store';
import { showDialog } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { Empty } from '../../ui/states';
import { send } from './send';

const SAMPLES = [
  'How do I add an MCP server?',
  'How do I resume an interrupted run?',
  'Does Muster send telemetry?',
];

/** The empty chat of the team that answers from a folder. */
function AskWelcome(): ReactElement {
  const isManual = useTeam(({ team }) => team.workspace === MANUAL_WORKSPACE);
  const folder = useTeam(({ file }) => file?.workspace);
  return (
    <Empty
      Icon={BookOpen}
      title={isManual ? 'Ask the Muster docs' : 'Ask this folder'}
      text={`This team uses no model. It finds your words in ${isManual ? 'the docs' : folder}, and quotes the passages with file, heading and lines.`}
    >
      {isManual &&
        SAMPLES.map((question) => (
          <Button key={question} className="sample" onClick={() => void send(question, undefined)}>
            {question}
          </Button>
        ))}
      <Button look="quiet" Icon={FolderSearch} onClick={() => showDialog('ask-folder')}>
        Ask another folder…
      </Button>
    </Empty>
  );
}

export function Welcome(): ReactElement {
  const { agents, lead, sample: own } = useTeam(({ team }) => team);
  const hasDraft = useDraft().text !== '';
  const leader = agents.find(({ id }) => id === lead);
  const { isChosen, name } = useChatChoices();
  const isManual = useTeam(({ team }) => team.workspace === MANUAL_WORKSPACE) && !isChosen;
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
  if (leader.skills?.includes(SEARCH_DOCUMENTS))
    return (
      <Empty
        Icon={FolderSearch}
        title={isChosen ? `Ask ${name}` : 'Ask your documents'}
        text={`Answers cite the file and the place. Drop a folder here to ask it.${isManual ? ' Until then, this team reads Muster’s docs.' : ''}`}
      >
        {own && !isChosen && !hasDraft && (
          <Button className="sample" onClick={() => setDraft(own)}>
            {own}
          </Button>
        )}
      </Empty>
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
