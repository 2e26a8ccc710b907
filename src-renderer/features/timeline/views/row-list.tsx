// The scrolling list behind the table, the sequence and the waterfall. It holds one window of rows and draws only
// those in sight. All rows are as high, so unlike a general virtual list it keeps nothing for each of them.
import { ListFilter } from 'lucide-react';
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  memo,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import type { RunState } from '@domain/run/run-state';
import {
  type RowWindow,
  type RowsQuery,
  type RunTotals,
  TRACE_MAX,
  type TraceRow,
} from '@protocol/views/trace';
import { api } from '../../../bridge/api';
import { pick, unpick, useSelection } from '../../../entities/window/selection';
import { Button } from '../../../ui/controls/button';
import { orToast } from '../../../ui/overlays/toasts';
import { Empty, Loading } from '../../../ui/states';
import { useRowsInSight } from '../../../ui/use-rows-in-sight';
import { Unreadable, useHiacp } from '../parts';
import { isFiltered, useTimeline } from '../store';
import { useLatest } from '../use-latest';

/** Rows drawn beyond those in sight, and the step by which the window moves. */
const OVERSCAN = 12;
const STRIDE = 60;
const HEAD_PX = 26;

export interface ViewProps {
  runId: string;
  run: RunState;
  totals: RunTotals;
  live: boolean;
}

export interface RowOfRun {
  row: TraceRow;
  run: RunState;
}

interface RowListProps extends ViewProps {
  view: RowsQuery['view'];
  rowPx: number;
  head: (window: RowWindow) => ReactNode;
  cells: (row: TraceRow, window: RowWindow) => ReactNode;
  /** Lies behind all rows. */
  backdrop?: (window: RowWindow) => ReactNode;
  style?: (window: RowWindow) => CSSProperties;
  /** Enter, or a double click. */
  onOpen?: (row: TraceRow) => void;
  onSideways?: (row: TraceRow, key: 'ArrowLeft' | 'ArrowRight') => void;
}

interface RowProps extends Pick<RowListProps, 'runId' | 'rowPx' | 'cells' | 'onOpen'> {
  row: TraceRow;
  index: number;
  window: RowWindow;
  selected: boolean;
  /** It comes after the place of a replay. */
  ahead: boolean;
}

/** Scrolling draws only the rows that come into sight. */
const Row = memo(function Row(props: RowProps): ReactElement {
  const { runId, row, index, window, rowPx } = props;
  return (
    <div
      id={`trace-${index}`}
      role="option"
      tabIndex={-1}
      aria-selected={props.selected}
      aria-posinset={index + 1}
      aria-setsize={window.total}
      className="trace-row hoverable"
      data-failed={row.failed || undefined}
      data-ahead={props.ahead || undefined}
      style={{ top: index * rowPx, height: rowPx }}
      onFocus={({ currentTarget }) => currentTarget.closest<HTMLElement>('.trace')?.focus()}
      onClick={() => pick({ runId, seq: row.seq })}
      onDoubleClick={() => props.onOpen?.(row)}
    >
      {props.cells(row, window)}
    </div>
  );
});

export function RowList(props: RowListProps): ReactElement {
  const { runId, totals, live, view, rowPx, onOpen, onSideways } = props;
  const chosen = useTimeline((store) => store.filter);
  const filter = useHiacp()
    ? chosen
    : { ...chosen, performatives: undefined, without_acknowledgements: true };
  const folded = useTimeline((store) => store.folded);
  const cursor = useSelection(({ replay, picked }) => (replay ?? picked)?.seq);
  const playhead = useSelection(({ replay }) => replay?.seq ?? Infinity);
  const scroller = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const inSight = useRowsInSight(scroller, rowPx);
  const [atEnd, setAtEnd] = useState(live);
  const following = atEnd && cursor === undefined;
  // At the end of a long live run, all rows may be new at each change, so few are drawn that nobody sees.
  const overscan = following && live && totals.events > TRACE_MAX.wholeEvents ? 1 : OVERSCAN;

  const query = { run_id: runId, view, filter, folded };
  const offset = following ? undefined : Math.max(0, (Math.floor(top / STRIDE) - 1) * STRIDE);
  const limit = Math.min(TRACE_MAX.rowsPerWindow, inSight + (following ? 2 * overscan : 3 * STRIDE));
  const answer = useLatest('trace.rows', { ...query, offset, limit, find: cursor }, totals.events);
  const { value: window, input: asked } = answer;
  const total = window?.total ?? 0;

  useLayoutEffect(() => {
    if (following) scroller.current?.scrollTo({ top: total * rowPx + HEAD_PX });
  }, [following, total, rowPx, inSight]);

  // The selected row is brought into sight once, and again when the rows around it are others.
  const found = asked?.find === cursor ? window?.found : undefined;
  const occasion = found && JSON.stringify([asked?.find, asked?.filter]);
  const revealed = useRef(occasion);
  useEffect(() => {
    const element = scroller.current;
    if (!element || revealed.current === occasion) return;
    revealed.current = occasion;
    if (!found) return;
    const [y, room] = [found.index * rowPx, element.clientHeight - HEAD_PX - rowPx];
    const nearest = Math.max(y - room, Math.min(y, element.scrollTop));
    element.scrollTop = Math.abs(nearest - element.scrollTop) > 2 * rowPx ? y - room / 2 : nearest;
  }, [occasion, found, rowPx]);

  // A row that is in the window is marked at once, before the engine has said where it is.
  const held = window?.rows.findIndex(({ seq }) => seq === cursor) ?? -1;
  const current = window && held >= 0 ? { index: window.offset + held, exact: true } : found;
  const rowAt = (index: number): TraceRow | undefined => window?.rows[index - window.offset];

  async function moveTo(index: number): Promise<void> {
    const row = rowAt(index) ?? (await api.call('trace.rows', { ...query, offset: index, limit: 1 })).rows[0];
    if (row) pick({ runId, seq: row.seq });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    const from = current?.index ?? top - 1;
    const row = current && rowAt(current.index);
    const page = Math.max(1, inSight - 2);
    const wanted = {
      ArrowDown: from + 1,
      ArrowUp: from - 1,
      PageDown: from + page,
      PageUp: from - page,
      Home: 0,
      End: total,
    }[key];
    if (wanted !== undefined) void orToast(moveTo(Math.max(0, Math.min(total - 1, wanted))));
    else if (key === 'Escape' && useSelection.getState().picked) unpick();
    else if (row && key === 'Enter') (onOpen ?? (() => pick({ runId, seq: row.seq })))(row);
    else if (row && onSideways && (key === 'ArrowLeft' || key === 'ArrowRight')) onSideways(row, key);
    else return;
    event.preventDefault();
  }

  function onScroll(): void {
    const element = scroller.current;
    if (!element) return;
    const next = Math.floor(element.scrollTop / rowPx);
    const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < rowPx / 2;
    // New rows move the end away too, and only the user's own scrolling up lets go of it.
    if (isAtEnd ? live : next < top) setAtEnd(isAtEnd);
    setTop(next);
  }

  const first = Math.max(0, (following ? total - inSight : Math.min(top, total - inSight)) - overscan);
  const indexes = Array.from(
    { length: Math.min(total - first, inSight + 2 * overscan) },
    (_, at) => first + at,
  );
  return (
    <div className="trace-list">
      <div
        ref={scroller}
        className="trace"
        data-view={view}
        role="listbox"
        aria-label="Timeline"
        aria-busy={answer.stale}
        tabIndex={0}
        aria-activedescendant={
          current && indexes.includes(current.index) ? `trace-${current.index}` : undefined
        }
        onKeyDown={onKeyDown}
        onScroll={onScroll}
      >
        {window && total > 0 && (
          <div className="trace-sheet" style={props.style?.(window)}>
            <div className="trace-head" style={{ height: HEAD_PX }} aria-hidden>
              {props.head(window)}
            </div>
            <div className="trace-rows" style={{ height: total * rowPx }}>
              {props.backdrop?.(window)}
              {indexes.map((index) => {
                const row = rowAt(index);
                return (
                  row && (
                    <Row
                      key={row.seq}
                      {...{ runId, row, index, window, rowPx, onOpen }}
                      cells={props.cells}
                      selected={index === current?.index && (current.exact || view === 'waterfall')}
                      ahead={row.seq > playhead}
                    />
                  )
                );
              })}
            </div>
          </div>
        )}
      </div>
      {total === 0 && (
        <div className="trace-cover">
          {answer.problem ? (
            <Unreadable problem={answer.problem} retry={answer.retry} />
          ) : window ? (
            <NoRows />
          ) : (
            <Loading />
          )}
        </div>
      )}
      {total > 0 && isFiltered(asked?.filter ?? {}) && (
        <output className="trace-count raised">{total.toLocaleString('en')} shown</output>
      )}
    </div>
  );
}

function NoRows(): ReactElement {
  const filtered = useTimeline(({ filter }) => isFiltered(filter));
  return (
    <Empty
      Icon={ListFilter}
      title={filtered ? 'Nothing in this run passes the filters' : 'Nothing has happened yet'}
    >
      {filtered && <Button onClick={() => useTimeline.setState({ filter: {} })}>Clear the filters</Button>}
    </Empty>
  );
}
