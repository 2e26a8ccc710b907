import { RunState } from '@domain/run/run-state';
import type { Task } from '@domain/run/task';
import type { RunSummary } from '@protocol/events/events';

/** The props of a part of a turn. */
export interface InRun {
  run: RunSummary;
  state: RunState;
}

export interface InTask extends InRun {
  task: Task;
}
