import { Check, Pause, X } from 'lucide-react';
import { Fragment, type ReactElement, useEffect, useState } from 'react';
import { isFinalReply, isSuccess } from '@domain/messages';
import type { EventOf } from '@protocol/events/events';
import { onLiveMessage, useRun } from '../../../entities/run/store';
import { useSelection } from '../../../entities/window/selection';
import { type Look, PATTERNS } from '../../../ui/looks/patterns';
import { toned } from '../../../ui/looks/tone';
import { type Geometry, courseOf } from '../scene';
import { PassingLine } from './lines';
import { pathOf, pointAt, reversed } from './route';

const TRAVEL_MS = 1100;
/** More at once could not be told apart. The timeline has them all. */
const MOST_IN_FLIGHT = 24;

type Sent = EventOf<'message'>;

function lookOfMessage({ message, via }: Sent): Omit<Look, 'label'> {
  if (!isFinalReply(message)) return PATTERNS[via];
  return isSuccess(message) ? { Icon: Check, tone: 'green' } : { Icon: X, tone: 'red' };
}

function useInFlight(runId: string): Sent[] {
  const [inFlight, setInFlight] = useState<Sent[]>([]);
  useEffect(
    () =>
      onLiveMessage((inRun, event) => {
        if (inRun !== runId || event.message.performative === 'ACCEPT') return;
        setInFlight((all) => (all.length < MOST_IN_FLIGHT ? [...all, event] : all));
        setTimeout(() => setInFlight((all) => all.filter((one) => one !== event)), TRAVEL_MS);
      }),
    [runId],
  );
  return inFlight;
}

/** Each message, as it travels from its sender to its receiver. */
export function Traffic({ runId, ...geometry }: Geometry & { runId: string }): ReactElement[] {
  return useInFlight(runId).flatMap((event) => {
    const { sender_id, receiver_id, message_id, in_reply_to } = event.message;
    const course = courseOf(geometry, event.message, event.via, isFinalReply(event.message));
    if (!course) return [];
    const { start, line, curve, forward } = course;
    const path = pathOf(forward ? curve : reversed(curve));
    const { Icon, tone } = lookOfMessage(event);
    const isBroadcast = event.via === 'broadcast' && !in_reply_to;
    const style = { ...toned(tone), animationDuration: `${TRAVEL_MS}ms` };
    return (
      <Fragment key={message_id}>
        {!line && <PassingLine via={event.via} curve={curve} bare={!isBroadcast} />}
        {isBroadcast && (
          <div
            className="ripple"
            style={{ ...style, left: start.x, top: start.y, width: start.width, height: start.height }}
          />
        )}
        <div
          className="packet"
          data-from={sender_id}
          data-to={receiver_id}
          data-via={event.via}
          style={{ ...style, offsetPath: `path('${path}')` }}
        >
          <Icon />
        </div>
      </Fragment>
    );
  });
}

/** How far along its line a held message stands, clear of the line's label. */
const ALONG = 0.86;

/** Each held message, standing just short of its receiver. */
export function HeldTraffic({ runId, ...geometry }: Geometry & { runId: string }): ReactElement[] {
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
    const course = courseOf(geometry, message, via, in_reply_to !== undefined);
    if (!course) return [];
    const { line, curve, forward } = course;
    const { x, y } = pointAt(curve, forward ? ALONG : 1 - ALONG);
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
