// Tasks, model calls and skill calls as bars on one axis of time, each within the task that it served.
import { ChevronRight, CircleX, Zap } from 'lucide-react';
import { type CSSProperties, type PointerEvent, type ReactElement, useState } from 'react';
import type { TraceRow } from '@protocol/views/trace';
import { useReplay } from '../../../entities/run/replay';
import { AgentTag, agentIn, useLook } from '../../../ui/looks/agent';
import { toned } from '../../../ui/looks/tone';
import { fineDuration } from '../../../ui/text/format';
import { useNow } from '../../../ui/use-now';
import { Summary, Took, WAITS, lookOfRow } from '../parts';
import { type Range, toggleFold, useTimeline } from '../store';
import { RowList, type RowOfRun, type ViewProps } from './row-list';
import './waterfall.css';

const TICK_MS = 500;
const INDENT = { px: 14, most: 10 };
const NARROWEST_MS = 5;

const shareOf = ([from, to]: Range, at: number): number =>
  Math.max(0, Math.min(100, ((at - from) * 100) / (to - from)));

function stretch(range: Range, from: number, to: number): CSSProperties {
  const hidden = to < range[0] || from > range[1];
  return {
    left: `${shareOf(range, from)}%`,
    right: `${100 - shareOf(range, to)}%`,
    display: hidden ? 'none' : undefined,
  };
}

/** At most five, at round times since the run's start. */
function ticksOf([from, to]: Range, start: number): { at: number; label: string }[] {
  const rough = Math.max(1, (to - from) / 5);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((times) => times * unit >= rough) ?? 10) * unit;
  const first = Math.ceil((from - start) / step) * step;
  return Array.from({ length: Math.ceil((to - start - first) / step) }, (_, at) => {
    const ms = first + at * step;
    return {
      at: start + ms,
      label: to - start < 1000 ? `${ms} ms` : `${(ms / 1000).toLocaleString('en')} s`,
    };
  });
}

function zoomTo([from, to]: Range): void {
  const margin = Math.max(NARROWEST_MS / 2, (to - from) / 40);
  useTimeline.setState({ zoom: [from - margin, to + margin] });
}

/** Dragging across it zooms to that stretch. */
function Ruler({ range, start }: { range: Range; start: number }): ReactElement {
  const [drag, setDrag] = useState<Range>();
  function timeAt({ currentTarget, clientX }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return range[0] + Math.max(0, Math.min(1, (clientX - left) / width)) * (range[1] - range[0]);
  }
  const chosen: Range | undefined = drag && [Math.min(...drag), Math.max(...drag)];
  return (
    <span
      className="waterfall-track waterfall-ruler"
      title="Drag to zoom"
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag([timeAt(event), timeAt(event)]);
      }}
      onPointerMove={(event) => drag && setDrag([drag[0], timeAt(event)])}
      onLostPointerCapture={() => {
        if (chosen && chosen[1] - chosen[0] > (range[1] - range[0]) / 100) zoomTo(chosen);
        setDrag(undefined);
      }}
    >
      {ticksOf(range, start).map(({ at, label }) => (
        <span key={at} className="waterfall-tick" style={{ left: `${shareOf(range, at)}%` }}>
          {label}
        </span>
      ))}
      {chosen && <span className="waterfall-chosen" style={stretch(range, ...chosen)} />}
    </span>
  );
}

function Name({ row, run }: RowOfRun): ReactElement {
  const isFolded = useTimeline(({ folded }) => folded.includes(row.seq));
  const { Icon, label, tone } = lookOfRow(row);
  const { depth = 0, parent } = row.tree ?? {};
  return (
    <span className="waterfall-name row" style={{ paddingLeft: Math.min(depth, INDENT.most) * INDENT.px }}>
      <span
        className="waterfall-fold"
        data-folded={isFolded}
        aria-hidden
        onDoubleClick={(event) => event.stopPropagation()}
        onClick={(event) => {
          if (!parent) return;
          event.stopPropagation();
          toggleFold(row.seq);
        }}
      >
        {parent && <ChevronRight />}
      </span>
      {row.kind === 'message' && row.to ? (
        <AgentTag agent={agentIn(run, row.to)} />
      ) : (
        <span className="waterfall-kind" style={toned(tone)}>
          <Icon aria-label={label} />
        </span>
      )}
      <span className="trace-summary clip">
        <Summary row={row} />
      </span>
      {isFolded && <span className="unseen">Folded</span>}
      {row.span?.lost && <CircleX className="waterfall-lost" aria-label="Failed" />}
    </span>
  );
}

function Bar({ row, run, range, end }: RowOfRun & { range: Range; end: number }): ReactElement | null {
  const ofAgent = useLook(agentIn(run, row.to ?? '')).tone;
  if (!row.span) return null;
  const { begun, ended, waits_for, lost } = row.span;
  const last = ended ?? end;
  const working = begun ?? last;
  const isTask = row.kind === 'message';
  const tone = lost ? 'red' : isTask ? ofAgent : lookOfRow(row).tone;
  return (
    <span
      className="waterfall-track"
      data-task={isTask}
      data-critical={row.tree?.critical}
      style={toned(tone)}
    >
      {(working > row.at || begun === null) && (
        <span
          className="waterfall-wait"
          title={`${WAITS[waits_for]}: ${fineDuration(working - row.at)}`}
          style={stretch(range, row.at, working)}
        />
      )}
      {begun !== null && (
        <span
          className="waterfall-bar"
          title={fineDuration(last - begun)}
          style={stretch(range, begun, last)}
        />
      )}
      {row.span.gaps.map(([from, to]) => (
        <span
          key={to}
          className="waterfall-gap"
          title={`Muster was not running: ${fineDuration(to - from)}`}
          style={stretch(range, from, to)}
        />
      ))}
    </span>
  );
}

export function Waterfall(props: ViewProps): ReactElement {
  const { run, totals, live } = props;
  const start = run.start.at;
  // While a run goes on, its open bars grow between events too.
  const now = useNow(live ? TICK_MS : undefined);
  const end = Math.max(start + NARROWEST_MS, totals.last_at, live ? now : 0);
  const range: Range = useTimeline(({ zoom }) => zoom) ?? [start, end];
  const playhead = useReplay()?.place?.at;

  const head = (): ReactElement => (
    <>
      <span className="waterfall-legend row">
        <span className="grow">Task or call</span>
        <span className="trace-wide">
          <Zap /> Critical path
        </span>
        <span className="trace-wide">
          <span className="waterfall-wait" /> Queued
        </span>
      </span>
      <span />
      <span className="trace-number">Took</span>
      <Ruler range={range} start={start} />
    </>
  );
  const grid = (): ReactElement => (
    <div className="waterfall-grid">
      <div>
        {ticksOf(range, start).map(({ at }) => (
          <span key={at} style={{ left: `${shareOf(range, at)}%` }} />
        ))}
        {playhead !== undefined && (
          <span className="waterfall-playhead" style={{ left: `${shareOf(range, playhead)}%` }} />
        )}
      </div>
    </div>
  );
  const cells = (row: TraceRow): ReactElement => (
    <>
      <Name row={row} run={run} />
      {row.tree?.critical ? (
        <Zap className="waterfall-critical" aria-label="On the critical path" />
      ) : (
        <span />
      )}
      <Took row={row} live={live} />
      <Bar row={row} run={run} range={range} end={end} />
    </>
  );
  function onSideways({ seq, tree }: TraceRow, key: string): void {
    if (tree?.parent && useTimeline.getState().folded.includes(seq) === (key === 'ArrowRight'))
      toggleFold(seq);
  }
  return (
    <RowList
      {...props}
      view="waterfall"
      rowPx={24}
      head={head}
      backdrop={grid}
      cells={cells}
      onOpen={({ at, span }) => zoomTo([at, span?.ended ?? end])}
      onSideways={onSideways}
    />
  );
}
