import { Activity } from 'lucide-react';
import { type ComponentType, type ReactElement, useEffect } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { describeUsage } from '@domain/run/usage';
import type { RunSummary } from '@protocol/events/events';
import type { RunTotals } from '@protocol/views/trace';
import { useShownRun } from '../../entities/chat/store';
import { usePicked } from '../../entities/run/picked';
import { refreshRun, useRun } from '../../entities/run/store';
import { titleOfMessage } from '../../entities/run/title';
import { type Moment, useSelection } from '../../entities/window/selection';
import { useView } from '../../entities/window/view';
import { Empty, Loading } from '../../ui/states';
import { counted } from '../../ui/text/format';
import { DetailPane } from './detail/detail';
import { Unreadable } from './parts';
import { enterRun, useTimeline } from './store';
import { Toolbar } from './toolbar';
import { useLatest } from './use-latest';
import { DiagnosisView } from './views/diagnosis';
import { Hits } from './views/hits';
import type { ViewProps } from './views/row-list';
import { Sequence } from './views/sequence';
import { Table } from './views/table';
import { Waterfall } from './views/waterfall';
import './timeline.css';

const LISTS = { table: Table, sequence: Sequence, waterfall: Waterfall };

interface TimelineProps {
  rowActions: ComponentType<Moment>[];
}

/** The text to look for in all runs, if that is what the pane shows. */
function useSearch(hasRun: boolean): string {
  return useTimeline(({ everywhere, filter }) => (everywhere || !hasRun ? (filter.text?.trim() ?? '') : ''));
}

function StatusBar({ prompt, totals }: { prompt: string; totals: RunTotals }): ReactElement {
  const { messages, skill_calls, failures, retries, usage } = totals;
  const parts = [
    counted(messages, 'message'),
    counted(usage.total.calls + retries, 'model call') + (retries > 0 ? `, ${retries} of them retried` : ''),
    skill_calls > 0 && counted(skill_calls, 'skill call'),
    failures > 0 && counted(failures, 'failure'),
    usage.total.calls > 0 && describeUsage(usage.total),
  ];
  return (
    <footer className="trace-status">
      <span className="clip grow">Run: {titleOfMessage(prompt)}</span>
      <span className="clip">{parts.filter(Boolean).join(' · ')}</span>
    </footer>
  );
}

function RunTimeline({
  summary,
  rowActions,
  ...props
}: TimelineProps & ViewProps & { summary: RunSummary }): ReactElement {
  const { runId, run, totals, live } = props;
  const view = useTimeline((store) => store.view);
  // In Debug, the detail is under the rows, which keep their width.
  const isTall = useView(({ layout }) => layout === 'debug');
  const search = useSearch(true);
  const picked = useSelection((store) => (store.picked?.runId === runId ? store.picked.seq : undefined));
  const conversation = usePicked(runId, useRun(runId))?.conversation;
  // Out of sight, the diagnosis is only a count, which seldom changes without a failure.
  const version = view === 'diagnosis' ? totals.events : `${totals.failures} ${run.finished?.seq}`;
  const { value: diagnosis, problem, retry } = useLatest('trace.diagnose', { run_id: runId }, version);
  const problems = diagnosis?.findings.filter(({ level }) => level === 'problem').length ?? 0;

  function content(): ReactElement {
    if (search) return <Hits text={search} />;
    if (view !== 'diagnosis') {
      const List = LISTS[view];
      return <List {...props} />;
    }
    if (problem) return <Unreadable problem={problem} retry={retry} />;
    return diagnosis ? <DiagnosisView runId={runId} diagnosis={diagnosis} live={live} /> : <Loading />;
  }

  return (
    <>
      <Toolbar run={run} conversation={conversation} problems={problems} searching={search !== ''} />
      <Group className="trace-split" orientation={isTall ? 'vertical' : 'horizontal'}>
        <Panel id="rows" minSize={isTall ? 120 : 200} className="trace-main">
          {content()}
        </Panel>
        {picked !== undefined && !search && (
          <>
            <Separator className="divider" aria-label="Resize the detail pane" />
            <Panel id="detail" defaultSize="40%" minSize={isTall ? 120 : 240}>
              <DetailPane runId={runId} seq={picked} run={run} events={totals.events} actions={rowActions} />
            </Panel>
          </>
        )}
      </Group>
      <StatusBar prompt={summary.prompt} totals={totals} />
    </>
  );
}

/** With no run on screen, earlier ones can still be searched. */
function NoRun(): ReactElement {
  const search = useSearch(false);
  return (
    <>
      <Toolbar problems={0} searching />
      <div className="pane-body">
        {search ? (
          <Hits text={search} />
        ) : (
          <Empty
            Icon={Activity}
            title="No messages yet"
            text="Every message between agents appears here as it is sent."
          />
        )}
      </div>
    </>
  );
}

export function Timeline({ rowActions }: TimelineProps): ReactElement {
  const summary = useShownRun();
  const runId = summary?.run_id;
  const { state, totals, problem } = useRun(runId);
  const startedAt = summary?.started_at;
  useEffect(() => enterRun(runId, startedAt), [runId, startedAt]);

  function content(): ReactElement {
    if (!summary || !runId) return <NoRun />;
    if (problem) return <Unreadable problem={problem} retry={() => refreshRun(runId)} />;
    if (!state || !totals) return <Loading />;
    const live = summary.status === 'running';
    return <RunTimeline key={runId} {...{ runId, summary, totals, live, rowActions }} run={state} />;
  }
  return <div className="timeline pane">{content()}</div>;
}
