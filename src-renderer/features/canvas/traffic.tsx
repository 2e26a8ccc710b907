import { Check, X } from 'lucide-react';
import { Fragment, type ReactElement, useEffect, useState } from 'react';
import { isFinalReply, isSuccess } from '@domain/messages';
import type { EventOf } from '@protocol/events/events';
import type { Box } from '../../state/layout';
import { onLiveMessage } from '../../state/runs';
import { type Look, PATTERNS } from '../../ui/patterns';
import { toned } from '../../ui/tone';
import { PassingLine } from './lines';
import { pathOf, reversed, route } from './route';
import { type Line, lineFor } from './scene';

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

interface TrafficProps {
  runId: string;
  lines: (Line | undefined)[];
  boxes: Map<string, Box>;
}

/** Each message, as it travels from its sender to its receiver. */
export function Traffic({ runId, lines, boxes }: TrafficProps): ReactElement[] {
  return useInFlight(runId).flatMap((event) => {
    const { sender_id, receiver_id, message_id, in_reply_to } = event.message;
    const isReply = isFinalReply(event.message);
    // A reply goes back along the line that its request came by.
    const [from, to] = isReply ? [receiver_id, sender_id] : [sender_id, receiver_id];
    const [start, end] = [boxes.get(from), boxes.get(to)];
    if (!start || !end) return [];
    const line = lineFor(lines, from, to, event.via);
    const curve = line?.curve ?? route(start, end, [...boxes.values()]);
    const path = pathOf((line?.from ?? from) === sender_id ? curve : reversed(curve));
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
