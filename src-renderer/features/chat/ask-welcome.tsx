import { BookOpen, FolderSearch } from 'lucide-react';
import type { ReactElement } from 'react';
import { MANUAL_WORKSPACE } from '@domain/team/ask-team';
import { send } from '../../state/chat';
import { showDialog } from '../../state/selection';
import { useTeam } from '../../state/team';
import { Button } from '../../ui/button';
import { Empty } from '../../ui/states';

const SAMPLES = [
  'How do I add an MCP server?',
  'How do I resume an interrupted run?',
  'Does Muster send telemetry?',
];

/** The empty chat of the team that answers from a folder. */
export function AskWelcome(): ReactElement {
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
