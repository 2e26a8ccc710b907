import { StickyNote } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShownRun } from '../../state/chat';
import { useRun } from '../../state/runs';
import { AgentTag, agentIn } from '../../ui/agent';
import { Markdown } from '../../ui/markdown';
import { Callout, Empty, Loading } from '../../ui/states';
import './notes.css';

export function Notes(): ReactElement {
  const runId = useShownRun()?.run_id;
  const { state, problem } = useRun(runId);
  if (problem)
    return (
      <Empty Icon={StickyNote} title="The notes cannot be read">
        <Callout {...problem} />
      </Empty>
    );
  if (runId && !state) return <Loading />;
  if (!state?.notes.size) {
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
      {[...state.notes.values()].map(({ key, text, agent_id }) => (
        <li key={key}>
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
