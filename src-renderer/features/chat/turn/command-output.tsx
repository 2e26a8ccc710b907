// What commands print while they run, and those that a run has in the background.
import { Square, SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import { runningCommands } from '@domain/features/background';
import { api } from '../../../bridge/api';
import { useCall } from '../../../bridge/use-call';
import { Button } from '../../../ui/controls/button';
import { oneLine } from '../../../ui/text/format';
import { useFollow } from '../../../ui/use-follow';
import type { InRun } from './in-run';
import './command-output.css';

interface StepPlace {
  run_id: string;
  task_id: string;
  step_id: string;
}

function Tail({ text }: { text: string }): ReactElement {
  const scroller = useFollow();
  // A progress bar draws each state over the last.
  const lines = text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.slice(line.lastIndexOf('\r') + 1));
  return (
    <div
      ref={scroller}
      className="live-output inset"
      role="log"
      aria-live="off"
      aria-label="Output so far"
      tabIndex={0}
    >
      <pre>{lines.join('\n')}</pre>
    </div>
  );
}

export function LiveOutput(place: StepPlace): ReactElement | null {
  const { value } = useCall(
    'run.output',
    place,
    (notice) =>
      notice.type === 'output' && notice.task_id === place.task_id && notice.step_id === place.step_id,
  );
  return value?.text.trim() ? <Tail text={value.text} /> : null;
}

export function BackgroundCommands({ run: { run_id, status }, state }: InRun): ReactElement[] {
  return (status === 'running' ? runningCommands(state) : []).map(({ id, command, task_id, step_id }) => (
    <section
      key={id}
      className="card background-command stack box"
      aria-label={`In the background: ${oneLine(command)}`}
    >
      <header className="row">
        <SquareTerminal />
        <code className="clip grow" title={command}>
          {oneLine(command)}
        </code>
        <span className="faint">In the background</span>
        <Button
          look="quiet"
          className="stop"
          Icon={Square}
          aria-label="Stop this command"
          onClick={() => api.call('run.stop_command', { run_id, id })}
        >
          Stop
        </Button>
      </header>
      <LiveOutput {...{ run_id, task_id, step_id }} />
    </section>
  ));
}
