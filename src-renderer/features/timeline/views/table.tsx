import type { ReactElement } from 'react';
import type { RunState } from '@domain/run/run-state';
import type { TraceRow } from '@protocol/views/trace';
import { Chip } from '../../../ui/looks/patterns';
import { clockTime } from '../../../ui/text/format';
import { ByHand, Sentence, Summary, Took, lookOfRow, secondsIn } from '../parts';
import { RowList, type ViewProps } from './row-list';

const HEAD = (
  <>
    <span className="trace-number">Time</span>
    <span>What happened</span>
    <span className="trace-kind">Kind</span>
    <span>Text</span>
    <span className="trace-number trace-widest">Tokens</span>
    <span className="trace-number">Took</span>
  </>
);

function Cells({ row, run, live }: { row: TraceRow; run: RunState; live: boolean }): ReactElement {
  const look = lookOfRow(row);
  return (
    <>
      <span className="trace-number" title={clockTime(row.at)}>
        {secondsIn(run, row.at)}
      </span>
      <Sentence row={row} run={run} />
      <span className="trace-kind">
        <Chip {...look} />
      </span>
      <span className="trace-summary clip">
        <ByHand by_hand={row.by_hand} />
        <Summary row={row} />
      </span>
      <span className="trace-number trace-widest">{row.tokens?.toLocaleString('en')}</span>
      <Took row={row} live={live} />
    </>
  );
}

export function Table(props: ViewProps): ReactElement {
  const cells = (row: TraceRow): ReactElement => <Cells row={row} run={props.run} live={props.live} />;
  return <RowList {...props} view="table" rowPx={24} head={() => HEAD} cells={cells} />;
}
