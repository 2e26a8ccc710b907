import { roleOf } from '../../domain/run/meaning';
import { RunState } from '../../domain/run/run-state';
import type { Task } from '../../domain/run/task';
import { isDebugEvent } from '../../domain/words/debug-events';
import type { RunEvent, RunSummary } from '../../protocol/events/events';
import type { Step } from '../../protocol/events/step';
import { USER } from '../../protocol/hiacp';
import type { RowText } from '../../protocol/views/trace';
import { describeEvent, describeStep } from '../describe';

/** A run to export, with its secrets taken out. */
export interface Source {
  /** Its texts are left out, since only the events have been cleared of secrets. */
  run: Pick<RunSummary, 'run_id' | 'status' | 'started_at' | 'ended_at' | 'last_seq'>;
  /** Muster's version. */
  version: string;
  /** Whether OTLP spans carry prompts and results. */
  content: boolean;
  /** Reads the events from the first, each time that it is called. */
  events(): Iterable<RunEvent>;
}

/** A message, a step, or anything else that a reader should see. */
export interface Entry extends Omit<RowText, 'kind'> {
  event: RunEvent;
  failed: boolean;
  /** A person stepped in, or forked the run. */
  intervention: boolean;
  /** The task that it happened in, or that a request opened. */
  task?: Task;
  step?: Step;
}

/** The folded run, and the last sequence number that a fork copied from its origin, or 0. */
export function fold(source: Source): { state: RunState; reusedUpTo: number } {
  let state: RunState | undefined;
  let reusedUpTo = 0;
  for (const event of source.events()) {
    if (state) state.apply(event);
    else state = RunState.from([event]);
    if (event.type === 'run_forked') reusedUpTo = event.seq - 1;
  }
  return { state: state ?? RunState.from([]), reusedUpTo };
}

/** The reader of an export is not the one who ran it, so the user is not "you". */
export function nameIn(state: RunState, id: string): string {
  return id === USER ? 'User' : state.nameOf(id);
}

/** An export shows these with the run, and not within a task. */
function standsAlone(event: RunEvent): boolean {
  if (event.type === 'message') return roleOf(event.message) === 'tells';
  return event.type === 'message_released' || (event.type === 'message_held' && !event.task_id);
}

/** In the order of the run. A step stands where it began, with its outcome. Acceptances say nothing, and are left out. */
export function* entriesOf(source: Source, state: RunState): Iterable<Entry> {
  for (const event of source.events()) {
    const task = standsAlone(event) ? undefined : state.taskOf(event);
    if (event.type === 'step_queued' || event.type === 'step_started') {
      const step = task?.steps.get(event.step_id);
      if (step?.seq !== event.seq) continue;
      const failed = step.outcome?.kind === 'error';
      const { kind, summary } = describeStep(step.input, step.outcome);
      yield { event, task, step, from: task?.agentId, act: kind, summary, failed, intervention: false };
      continue;
    }
    const ends = { asker: task?.request.sender_id ?? '', agent: task?.agentId ?? '' };
    const text = describeEvent(event, ends, (id) => nameIn(state, id));
    if (!text || text.act === 'ACCEPT') continue;
    const failed = text.failed || text.act === 'FAILURE' || text.act === 'REFUSE';
    yield { ...text, event, task, failed, intervention: isDebugEvent(event) || text.by_hand !== undefined };
  }
}
