// A sequence diagram: a lane for each agent, an arrow for each message, and a bar while an agent has a task.
import type { ComponentProps, ReactElement } from 'react';
import type { RunState } from '@domain/run/run-state';
import type { RowWindow, TraceRow } from '@protocol/views/trace';
import { AgentTag, agentIn, useLook } from '../../../ui/looks/agent';
import { toned } from '../../../ui/looks/tone';
import { fineDuration } from '../../../ui/text/format';
import { Act, ByHand, Summary, idleIn, lookOfRow, secondsIn } from '../parts';
import { RowList, type ViewProps } from './row-list';
import './sequence.css';

const LANE_PX = 116;
const TIME_PX = 64;

/** The middle of a lane, in hundredths of the width of all. */
const middleOf = (lanes: string[], id: string): number => ((lanes.indexOf(id) + 0.5) * 100) / lanes.length;

/** A lifeline, or a part of a bar on one, in its agent's colour. */
function OnLane({
  run,
  lanes,
  id,
  ...rest
}: { run: RunState; lanes: string[]; id: string } & ComponentProps<'span'>): ReactElement {
  return (
    <span {...rest} style={{ ...toned(useLook(agentIn(run, id)).tone), left: `${middleOf(lanes, id)}%` }} />
  );
}

function Arrow({ row, ends: [from, to] }: { row: TraceRow; ends: [number, number] }): ReactElement {
  const { Icon, tone } = lookOfRow(row);
  const [left, right] = [Math.min(from, to), Math.max(from, to)];
  const style = toned(row.failed ? 'red' : row.answers ? 'slate' : tone);
  // A label may run on past a short arrow, towards the side that has more room.
  const labelPlace =
    left > 100 - right
      ? { right: `${100 - right}%`, maxWidth: `${right}%` }
      : { left: `${left}%`, maxWidth: `${100 - left}%` };
  return (
    <>
      <span
        className="sequence-arrow"
        data-back={to < from}
        data-line={
          row.kind !== 'message' || row.act === 'ACCEPT' ? 'dotted' : row.answers ? 'dashed' : 'solid'
        }
        style={{ ...style, left: `${left}%`, width: `${right - left}%` }}
      />
      <span className="sequence-label" style={{ ...style, ...labelPlace }}>
        {!row.answers && <Icon />}
        <ByHand by_hand={row.by_hand} />
        <Act {...row} />
        <span className="clip">
          <Summary row={row} />
        </span>
      </span>
    </>
  );
}

/** Something that one agent did, or that happened to the whole run. */
function Note({ row, at }: { row: TraceRow; at: number }): ReactElement {
  const { Icon, tone, label } = lookOfRow(row);
  const place =
    at > 66 ? { right: `${100 - at}%`, maxWidth: `${at}%` } : { left: `${at}%`, maxWidth: `${100 - at}%` };
  return (
    <span className="sequence-note" style={place}>
      <span style={toned(row.failed ? 'red' : tone)}>
        <Icon />
        <strong>{row.span && !row.failed ? label : `${label} ${row.act}`}</strong>
        {row.span?.ended && <span>{fineDuration(row.span.ended - row.at - idleIn(row.span))}</span>}
        <span className="clip">
          <Summary row={row} />
        </span>
      </span>
    </span>
  );
}

function Cells({ row, lanes, run }: { row: TraceRow; lanes: string[]; run: RunState }): ReactElement {
  const { from, to, busy = { before: [], after: [] } } = row;
  const actor = from || to;
  return (
    <>
      <span className="trace-number">{secondsIn(run, row.at)}</span>
      <span className="sequence-lanes">
        {[...new Set([...busy.before, ...busy.after])]
          .filter((id) => lanes.includes(id))
          .map((id) => (
            <OnLane
              key={id}
              className="sequence-busy"
              data-begins={!busy.before.includes(id)}
              data-ends={!busy.after.includes(id)}
              run={run}
              lanes={lanes}
              id={id}
            />
          ))}
        <span className="unseen">{[from, to].flatMap((id) => (id ? run.nameOf(id) : [])).join(' to ')}</span>
        {from && to && from !== to ? (
          <Arrow row={row} ends={[middleOf(lanes, from), middleOf(lanes, to)]} />
        ) : (
          <Note row={row} at={actor ? middleOf(lanes, actor) : 0} />
        )}
      </span>
    </>
  );
}

export function Sequence(props: ViewProps): ReactElement {
  const { run } = props;
  const head = ({ lanes }: RowWindow): ReactElement => (
    <>
      <span className="trace-number">Time</span>
      <span className="sequence-heads">
        {lanes.map((id) => (
          <span key={id}>
            <AgentTag agent={agentIn(run, id)} />
          </span>
        ))}
      </span>
    </>
  );
  const lifelines = ({ lanes }: RowWindow): ReactElement => (
    <div className="sequence-lifelines">
      {lanes.map((id) => (
        <OnLane key={id} run={run} lanes={lanes} id={id} />
      ))}
    </div>
  );
  return (
    <RowList
      {...props}
      view="sequence"
      rowPx={28}
      head={head}
      backdrop={lifelines}
      style={({ lanes }) => ({ minWidth: TIME_PX + lanes.length * LANE_PX })}
      cells={(row, { lanes }) => <Cells row={row} lanes={lanes} run={run} />}
    />
  );
}
