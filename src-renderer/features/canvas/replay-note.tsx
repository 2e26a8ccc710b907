import { Panel } from '@xyflow/react';
import { History } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Replay, endReplay } from '../../state/replay';
import { Button } from '../../ui/button';
import { fineDuration } from '../../ui/format';

/** Says that the canvas shows the past, and leads back. */
export function ReplayNote({ replay: { place, state } }: { replay: Replay }): ReactElement {
  return (
    <Panel position="top-right" className="replay-note row">
      <History />
      <span>
        The team as it was, {place && state && fineDuration(place.at - state.start.at)} into the run
      </span>
      <Button onClick={endReplay}>End replay</Button>
    </Panel>
  );
}
