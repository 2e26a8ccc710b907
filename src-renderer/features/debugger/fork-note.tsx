import { GitBranch, GitCompareArrows } from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunSummary } from '@protocol/events/events';
import { useCall } from '../../bridge/use-call';
import { openChat, useChat } from '../../entities/chat/store';
import { Button } from '../../ui/controls/button';
import { Fold } from '../../ui/controls/fold';
import { counted } from '../../ui/text/format';
import { Markdown } from '../../ui/text/markdown';
import { showSheet } from './store';

function Inherited({ turns }: { turns: RunSummary[] }): ReactElement {
  return (
    <Fold summary={<span className="faint">Remembers {counted(turns.length, 'earlier turn')}</span>}>
      {turns.map(({ run_id, prompt, answer }) => (
        <div key={run_id} className="stack inherited">
          <p className="bubble plain-text">{prompt}</p>
          {answer && <Markdown text={answer} />}
        </div>
      ))}
    </Fold>
  );
}

function Origin({ fork, originId }: { fork: RunSummary; originId: string }): ReactElement {
  const { value: origin, problem } = useCall('run.get', { run_id: originId });
  const turns = useCall('chat.inherited', { chat_id: fork.chat_id }).value ?? [];
  return (
    <aside className="fork-note" aria-label="Fork">
      <div className="row">
        <GitBranch />
        <span className="grow clip">
          {problem?.code === 'not_found' ? 'A fork of a deleted run' : 'A fork'}
        </span>
        {origin && (
          <>
            <Button look="quiet" onClick={() => void openChat(origin.chat_id)}>
              Open the original
            </Button>
            <Button
              Icon={GitCompareArrows}
              onClick={() => showSheet({ type: 'compare', a: originId, b: fork.run_id })}
            >
              Compare
            </Button>
          </>
        )}
      </div>
      {turns.length > 0 && <Inherited turns={turns} />}
    </aside>
  );
}

/** Heads a chat that began with a fork: where it came from, and what it remembers from there. */
export function ForkNote(): ReactElement | null {
  const fork = useChat(({ runs }) => runs.find(({ forked_from }) => forked_from));
  return fork?.forked_from ? <Origin fork={fork} originId={fork.forked_from.run_id} /> : null;
}
