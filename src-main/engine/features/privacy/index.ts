import type { RunState } from '../../../domain/run/run-state';
import type { Task } from '../../../domain/run/task';
import type { Store } from '../../../journal/store';
import type { Preview } from '../../../protocol/events/approval';
import type { Outbound } from '../../../protocol/events/private-text';
import type { Step } from '../../../protocol/events/step';
import type { Problem } from '../../../protocol/problem';
import type { Secrets } from '../../agents/secrets';
import { checkPlace, whyNotToRead } from './local-only';
import { previewOfSending } from './outbound';

/** What the engine asks before text leaves a run. */
export class Privacy {
  constructor(
    private readonly store: Store,
    private readonly secrets: Secrets,
  ) {}

  previewOfSending(
    state: RunState,
    task: Task,
    step: Step,
    outbound: Outbound,
    own?: Preview,
  ): Preview | undefined {
    return previewOfSending(this.store.journal, state, task, step, outbound, own);
  }

  checkPlace(state: RunState, task: Task, hosted?: boolean): Problem | undefined {
    return checkPlace(this.secrets, state, task, hosted);
  }

  whyNotToRead(state: RunState): string | undefined {
    return whyNotToRead(this.secrets, state);
  }
}
