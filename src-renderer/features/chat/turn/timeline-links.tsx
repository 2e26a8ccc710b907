// How the chat and the timeline point at each other.
import { Activity } from 'lucide-react';
import { type ReactElement, type RefObject, createContext, use, useEffect, useRef } from 'react';
import type { Task } from '@domain/run/task';
import { type RunView, isPartial } from '../../../entities/run/store';
import type { Picked } from '../../../entities/run/picked';
import { showMoment, showTrace } from '../../../entities/window/selection';
import { Button } from '../../../ui/controls/button';
import { counted } from '../../../ui/text/format';
import './timeline-links.css';

/** The timeline's selected row, if it is of this turn's run. */
export const PickedContext = createContext<Picked | undefined>(undefined);

/** Where in a task the selected row lies. A skill's call has a line of its own. */
export function placeIn(
  task: Task | undefined,
  picked: Picked | undefined,
): 'request' | 'reply' | 'work' | undefined {
  if (!task || picked?.task?.id !== task.id) return undefined;
  const { event } = picked;
  if (event.seq === task.seq) return 'request';
  if (event.type === 'message' && event.message.message_id === task.reply?.message_id) return 'reply';
  const input = 'step_id' in event ? task.steps.get(event.step_id ?? '')?.input : undefined;
  return event.type !== 'message' && input?.kind === 'tool' && input.skill ? undefined : 'work';
}

export function useIsStepPicked(task: Task, stepId: string): boolean {
  const picked = use(PickedContext);
  return (
    picked?.task?.id === task.id &&
    picked.event.type !== 'message' &&
    'step_id' in picked.event &&
    picked.event.step_id === stepId
  );
}

/** Scrolls to whatever is marked within an element, each time that another row is picked. */
export function useReveal(picked: Picked | undefined): RefObject<HTMLElement | null> {
  const ref = useRef<HTMLElement>(null);
  const seq = picked?.event.seq;
  useEffect(() => {
    if (seq !== undefined)
      ref.current?.querySelector('[data-picked="true"]')?.scrollIntoView({ block: 'nearest' });
  }, [seq]);
  return ref;
}

export function ShowInTimeline({ runId, seq }: { runId: string; seq: number }): ReactElement {
  return (
    <Button look="quiet" className="to-timeline" Icon={Activity} onClick={() => showMoment({ runId, seq })}>
      Show in the timeline
    </Button>
  );
}

/** The chat has only a part of a long run, and says so. */
export function PartialNote({ runId, view }: { runId: string; view: RunView }): ReactElement | null {
  if (!isPartial(view)) return null;
  return (
    <Button look="quiet" className="to-timeline" Icon={Activity} onClick={() => showTrace(runId)}>
      The latest are below. The timeline has all {counted(view.totals?.messages ?? 0, 'message')}.
    </Button>
  );
}
