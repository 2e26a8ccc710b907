import type { RunEvent } from '@protocol/events';
import type { RunState } from '@protocol/run-state';
import { useVirtualizer } from '@tanstack/react-virtual';
import { Activity, ArrowRight, X } from 'lucide-react';
import { type ComponentType, type KeyboardEvent, type ReactElement, useState } from 'react';
import { useShownRun } from '../../state/chat';
import { catchUp, useRun } from '../../state/runs';
import type { PickedRow } from '../../state/selection';
import { AgentTag, agentIn } from '../../ui/agent';
import { Button, IconButton } from '../../ui/button';
import { clockTime, oneLine } from '../../ui/format';
import { Json } from '../../ui/markdown';
import { Chip } from '../../ui/patterns';
import { Callout, Empty, Loading } from '../../ui/states';
import { useFollow } from '../../ui/use-follow';
import { type Row, detailOf, rowsOf } from './rows';
import './timeline.css';

const ROW_PX = 26;

function Cells({ row, run }: { row: Row; run: RunState }): ReactElement {
  const { event, from, to, act, look, summary, failed } = row;
  return (
    <>
      <span className="trace-time" title={clockTime(event.at)}>
        {((event.at - run.start.at) / 1000).toFixed(2)}s
      </span>
      <span className="trace-route">
        {from && <AgentTag agent={agentIn(run, from)} />}
        {from && to && <ArrowRight aria-label="to" />}
        {to && <AgentTag agent={agentIn(run, to)} />}
      </span>
      <span className="trace-act" data-message={event.type === 'message'} data-failed={failed}>
        {act}
      </span>
      <span className="trace-pattern">
        <Chip {...look} />
      </span>
      <span className="trace-summary clip">{oneLine(summary)}</span>
    </>
  );
}

interface TimelineProps {
  rowActions: ComponentType<PickedRow>[];
}

function Trace({
  runId,
  run,
  events,
  rowActions,
}: TimelineProps & { runId: string; run: RunState; events: RunEvent[] }): ReactElement {
  const rows = rowsOf(events, run);
  const [chosen, setChosen] = useState(-1);
  const row = rows[chosen];
  const scroller = useFollow({ paused: row !== undefined });
  // oxlint-disable-next-line react/incompatible-library -- the warning is for React Compiler, which is not used
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 12,
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') return setChosen(-1);
    const wanted = { ArrowDown: chosen + 1, ArrowUp: chosen - 1, Home: 0, End: rows.length }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(rows.length - 1, wanted));
    setChosen(index);
    list.scrollToIndex(index);
  }

  return (
    <div className="timeline">
      <div
        ref={scroller}
        className="trace"
        role="listbox"
        aria-label="Timeline"
        tabIndex={0}
        aria-activedescendant={row && `trace-${chosen}`}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const one = rows[index];
            return (
              one && (
                <div
                  key={index}
                  id={`trace-${index}`}
                  role="option"
                  tabIndex={-1}
                  aria-selected={index === chosen}
                  aria-posinset={index + 1}
                  aria-setsize={rows.length}
                  className="trace-row"
                  style={{ top: start, height: ROW_PX }}
                  onPointerDown={() => setChosen(index)}
                >
                  <Cells row={one} run={run} />
                </div>
              )
            );
          })}
        </div>
      </div>
      {row && (
        <aside className="trace-detail" aria-label="Detail">
          <header className="row">
            <h3 className="grow">{row.event.type === 'message' ? 'HIACP message' : 'Event'}</h3>
            {rowActions.map((Action, at) => (
              <Action key={at} runId={runId} seq={row.event.seq} event={row.event} />
            ))}
            <IconButton label="Close detail" Icon={X} onClick={() => setChosen(-1)} />
          </header>
          <div key={chosen} className="pane-body">
            <Json value={detailOf(row.event, run)} />
          </div>
        </aside>
      )}
    </div>
  );
}

export function Timeline({ rowActions }: TimelineProps): ReactElement {
  const runId = useShownRun()?.run_id;
  const { state, events, problem } = useRun(runId);
  if (!runId)
    return (
      <Empty
        Icon={Activity}
        title="No messages yet"
        text="Every message between agents appears here as it is sent."
      />
    );
  if (problem) {
    return (
      <Empty Icon={Activity} title="This trace cannot be read">
        <Callout {...problem}>
          <Button onClick={() => catchUp(runId)}>Try again</Button>
        </Callout>
      </Empty>
    );
  }
  return state ? (
    <Trace key={runId} runId={runId} rowActions={rowActions} run={state} events={events} />
  ) : (
    <Loading />
  );
}
