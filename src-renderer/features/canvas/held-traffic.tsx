import { Pause } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Box } from '../../state/layout';
import { useRun } from '../../state/runs';
import { useSelection } from '../../state/selection';
import { PassingLine } from './lines';
import { pointAt, route } from './route';
import { type Line, lineFor } from './scene';

interface HeldProps {
  runId: string;
  lines: (Line | undefined)[];
  boxes: Map<string, Box>;
}

/** How far along its line a held message stands, clear of the line's label. */
const ALONG = 0.86;

/** Each held message, standing just short of its receiver. */
export function HeldTraffic({ runId, lines, boxes }: HeldProps): ReactElement[] {
  const { state } = useRun(runId || undefined);
  const replaying = useSelection(({ replay }) => replay !== null);
  const ways = new Map(
    [...(state && !replaying ? state.openHolds : [])].map(({ held }) => [
      JSON.stringify([held.message.sender_id, held.message.receiver_id, held.via]),
      held,
    ]),
  );
  return [...ways].flatMap(([key, { message, via }]) => {
    const { sender_id, receiver_id, in_reply_to } = message;
    const [from, to] = in_reply_to === undefined ? [sender_id, receiver_id] : [receiver_id, sender_id];
    const [start, end] = [boxes.get(from), boxes.get(to)];
    if (!start || !end) return [];
    const line = lineFor(lines, from, to, via);
    const curve = line?.curve ?? route(start, end, [...boxes.values()]);
    const { x, y } = pointAt(curve, (line?.from ?? from) === sender_id ? ALONG : 1 - ALONG);
    return (
      <div key={key}>
        {!line && <PassingLine via={via} curve={curve} bare />}
        <div className="held-packet" data-from={sender_id} data-to={receiver_id} style={{ left: x, top: y }}>
          <Pause />
        </div>
      </div>
    );
  });
}
