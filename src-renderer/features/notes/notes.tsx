import { notesOf } from '@domain/features/teamwork';
import { StickyNote } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShownRun } from '../../entities/chat/store';
import { useRun } from '../../entities/run/store';
import { AgentTag, agentIn } from '../../ui/looks/agent';
import { Empty, Failure, Loading } from '../../ui/states';
import { Markdown } from '../../ui/text/markdown';
import './notes.css';

export function Notes(): ReactElement {
  const runId = useShownRun()?.run_id;
  const { state, problem } = useRun(runId);
  if (problem) return <Failure Icon={StickyNote} title="The notes cannot be read" problem={problem} />;
  if (runId && !state) return <Loading />;
  if (!state || notesOf(state).size === 0) {
    return (
      <Empty
        Icon={StickyNote}
        title="No shared notes"
        text="Agents that may use shared notes write them here, for the rest of the run to read."
      />
    );
  }
  return (
    <ul className="notes">
      {[...notesOf(state).values()].map(({ key, text, agent_id }) => (
        <li key={key} className="box">
          <header className="row">
            <h3 className="clip grow">{key}</h3>
            <AgentTag agent={agentIn(state, agent_id)} />
          </header>
          <Markdown text={text} />
        </li>
      ))}
    </ul>
  );
}
