import type { Store } from '../../../journal/store';
import type { Preview } from '../../../protocol/approval';
import type { Outbound } from '../../../protocol/private-text';
import type { Problem } from '../../../protocol/problem';
import type { RunState, Step, Task } from '../../../protocol/run-state';
import type { Secrets } from '../../secrets';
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
