// A search of all runs.
import { SearchX } from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunSummary } from '@protocol/events/events';
import type { Hit } from '@protocol/views/trace';
import { api } from '../../../bridge/api';
import { openChat, useChat } from '../../../entities/chat/store';
import { openTeam } from '../../../entities/navigation/open-team';
import { titleOfRun } from '../../../entities/run/title';
import { teamPath } from '../../../entities/team/store';
import { showMoment } from '../../../entities/window/selection';
import { orToast } from '../../../ui/overlays/toasts';
import { Empty, Loading } from '../../../ui/states';
import { when } from '../../../ui/text/format';
import { Act, Unreadable, lookOfRow } from '../parts';
import { useTimeline } from '../store';
import { useLatest } from '../use-latest';
import './hits.css';

const MOST_HITS = 200;

/** A run whose team can no longer be opened is shown beside the team that is open. */
async function show({ team_path, chat_id, run_id }: RunSummary, seq: number): Promise<void> {
  const teams = team_path === teamPath() ? [] : await api.call('team.list', {});
  if (teams.some(({ path, problem }) => path === team_path && !problem)) await openTeam(team_path, chat_id);
  if (useChat.getState().chatId !== chat_id) await openChat(chat_id);
  useTimeline.setState(({ view, filter }) => ({
    everywhere: false,
    view: view === 'diagnosis' ? 'table' : view,
    filter: { text: filter.text },
  }));
  showMoment({ runId: run_id, seq });
}

function HitRow({ run, hit }: { run: RunSummary; hit: Hit }): ReactElement {
  const [before, match, after] = hit.around;
  return (
    <button type="button" className="hit hoverable" onClick={() => void orToast(show(run, hit.seq))}>
      <span className="clip">{hit.route.join(' → ')}</span>
      {hit.kind === 'message' ? <Act {...hit} /> : <Act kind={hit.kind} act={lookOfRow(hit).label} />}
      <span className="trace-summary clip">
        {before}
        <mark>{match}</mark>
        {after}
      </span>
    </button>
  );
}

export function Hits({ text }: { text: string }): ReactElement {
  const { value, problem, stale, retry } = useLatest('trace.search', { text, limit: MOST_HITS });
  if (problem) return <Unreadable problem={problem} retry={retry} />;
  if (!value || (stale && value.hits.length === 0)) return <Loading />;
  if (value.hits.length === 0)
    return (
      <Empty
        Icon={SearchX}
        title="No run has this text"
        text="Messages, calls, results and model output were searched."
      />
    );
  return (
    <section className="hits" aria-label="Matches in all runs" aria-busy={stale}>
      {value.runs.map((run) => (
        <section key={run.run_id} role="group" aria-label={titleOfRun(run)}>
          <header className="row">
            <h3 className="clip">{titleOfRun(run)}</h3>
            <span className="faint">
              {run.team_name} · {when(run.started_at)}
            </span>
          </header>
          {value.hits
            .filter(({ run_id }) => run_id === run.run_id)
            .map((hit) => (
              <HitRow key={hit.seq} run={run} hit={hit} />
            ))}
        </section>
      ))}
      {value.more && (
        <p className="faint">These are the first {MOST_HITS} matches. Type more to narrow them.</p>
      )}
    </section>
  );
}
