import { X } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type ComponentType, type ReactElement, useState } from 'react';
import { isFinalReply } from '@domain/messages';
import type { RunState } from '@domain/run/run-state';
import type { RowDetail } from '@protocol/views/trace';
import { type Moment, unpick } from '../../../entities/window/selection';
import { IconButton } from '../../../ui/controls/button';
import { TabList } from '../../../ui/controls/tabs';
import { Loading } from '../../../ui/states';
import { Json } from '../../../ui/text/markdown';
import { type DetailProps, Unreadable, useHiacp } from '../parts';
import { useLatest } from '../use-latest';
import { PromptView, RawOutput } from './model-call';
import { Overview } from './overview';
import './detail.css';

function AsJson({ detail: { event, outcome } }: DetailProps): ReactElement {
  return <Json value={event.type === 'message' ? event.message : { ...event, outcome }} />;
}

function tabsFor({ row, prompt }: RowDetail): [string, ComponentType<DetailProps>][] {
  if (prompt)
    return [
      ['Overview', Overview],
      ['Prompt', PromptView],
      ['Output', RawOutput],
      ['JSON', AsJson],
    ];
  return [
    ['Overview', Overview],
    [row.kind === 'message' ? 'HIACP' : 'JSON', AsJson],
  ];
}

/** Whether no later event can add to it. */
function isSettled({ row, exchange }: RowDetail): boolean {
  if (row.span) return row.span.ended !== null;
  return exchange.length === 0 || exchange.some(({ message }) => isFinalReply(message));
}

interface DetailPaneProps {
  runId: string;
  seq: number;
  run: RunState;
  /** How many events the run has. */
  events: number;
  actions: ComponentType<Moment>[];
}

export function DetailPane({ runId, seq, run, events, actions }: DetailPaneProps): ReactElement {
  const [settled, setSettled] = useState(false);
  const version = settled || events;
  const { value: detail, problem, retry } = useLatest('trace.detail', { run_id: runId, seq }, version);
  if (detail && isSettled(detail) !== settled) setSettled(!settled);
  // The tab stays as the selection moves, wherever the new row has it.
  const [wanted, setWanted] = useState('Overview');
  const hiacp = useHiacp();
  const tabs = detail ? tabsFor(detail).filter(([, Part]) => hiacp || Part !== AsJson) : [];
  const tab = (
    tabs.find(([name]) => name === wanted) ??
    tabs.find(([, Part]) => Part === AsJson && ['HIACP', 'JSON'].includes(wanted))
  )?.[0];

  return (
    <Tabs.Root asChild value={tab ?? 'Overview'} onValueChange={setWanted}>
      <aside className="trace-detail pane" aria-label="Detail">
        <header className="pane-bar">
          <TabList tabs={tabs.map(([name]) => [name, name])} />
          {detail && actions.map((Action, at) => <Action key={at} runId={runId} seq={detail.row.seq} />)}
          <IconButton label="Close detail" Icon={X} onClick={unpick} />
        </header>
        {problem ? <Unreadable problem={problem} retry={retry} /> : !detail && <Loading />}
        {detail &&
          tabs.map(([name, Part]) => (
            <Tabs.Content key={`${name} ${detail.row.seq}`} value={name} className="pane-body">
              <Part runId={runId} run={run} detail={detail} />
            </Tabs.Content>
          ))}
      </aside>
    </Tabs.Root>
  );
}
