// Replays the run on screen. It moves by events and not by the clock, so that a long wait takes no room.
import { ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { RunSummary } from '@protocol/events/events';
import { endReplay, replayTo, useReplay } from '../../entities/run/replay';
import { useRun } from '../../entities/run/store';
import { useSelection } from '../../entities/window/selection';
import { Button, IconButton } from '../../ui/controls/button';
import { fineDuration } from '../../ui/text/format';
import './scrubber.css';

const STEP_MS = 900;
const SPEEDS = [1, 2, 4, 8];

export function Scrubber({ run: { run_id: runId, started_at } }: { run: RunSummary }): ReactElement | null {
  const { totals, place: end } = useRun(runId);
  const seq = useSelection(({ replay }) => replay?.seq);
  const shown = useReplay();
  const [started, setStarted] = useState(false);
  const [speed, setSpeed] = useState(1);
  const place = seq === undefined ? end : shown?.place;
  const next = shown?.seq === seq ? shown?.place?.next : undefined;
  const playing = started && seq !== undefined;

  useEffect(() => {
    if (!playing || next === undefined) return undefined;
    const timer = setTimeout(
      () => (next === null ? setStarted(false) : replayTo({ runId, seq: next })),
      STEP_MS / speed,
    );
    return () => clearTimeout(timer);
  }, [playing, next, runId, speed]);

  if (!totals) return null;
  const { events, marks } = totals;
  function goTo(to: number | null | undefined, play = false): void {
    setStarted(play);
    if (to) replayTo({ runId, seq: to });
  }
  const shareOf = (at: number): string => `${((at - 1) * 100) / Math.max(1, events - 1)}%`;
  const time = fineDuration((place?.at ?? started_at) - started_at);

  return (
    <fieldset className="scrubber" aria-label="Replay" data-on={seq !== undefined}>
      <IconButton
        label="Replay: step back"
        Icon={ChevronLeft}
        disabled={!place?.previous}
        onClick={() => goTo(place?.previous)}
      />
      <IconButton
        label={playing ? 'Pause the replay' : 'Replay on the canvas'}
        Icon={playing ? Pause : Play}
        onClick={() => goTo(seq === undefined || seq >= events ? 1 : seq, !playing)}
      />
      <IconButton
        label="Replay: step on"
        Icon={ChevronRight}
        disabled={!place?.next}
        onClick={() => goTo(place?.next)}
      />
      <span className="scrubber-track">
        <span className="scrubber-done" style={{ width: shareOf(seq ?? events) }} />
        {marks.map((mark) => (
          <span key={mark} className="scrubber-mark" style={{ left: shareOf(mark) }} />
        ))}
        <input
          type="range"
          aria-label="Place in the run"
          aria-valuetext={`${time}, event ${seq ?? events} of ${events}`}
          min={1}
          max={events}
          value={seq ?? events}
          onChange={({ target }) => goTo(target.valueAsNumber)}
          onKeyDown={({ key }) => key === 'Escape' && endReplay()}
        />
      </span>
      <span className="trace-number">{time}</span>
      {seq !== undefined && (
        <Button
          look="quiet"
          aria-label={`Replay speed: ${speed} times`}
          onClick={() => setSpeed(SPEEDS[SPEEDS.indexOf(speed) + 1] ?? 1)}
        >
          {speed}×
        </Button>
      )}
    </fieldset>
  );
}
