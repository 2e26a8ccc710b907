import { Hand } from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunState } from '@domain/run/run-state';
import type { Task } from '@domain/run/task';
import { FATE_WORDS } from '@domain/words/debug-events';
import type { Fate } from '@protocol/events/debug';
import { Tip } from '../../../ui/controls/button';
import { Chip } from '../../../ui/looks/patterns';

function described(what: string, fate: Fate | undefined): string[] {
  return fate && fate !== 'passed' && fate !== 'lapsed'
    ? [`${what}: ${FATE_WORDS[fate].toLowerCase()}.`]
    : [];
}

/** Marks a task whose request or reply a person changed, so that their words are never taken for an agent's. */
export function ByHand({ state, task }: { state: RunState; task: Task }): ReactElement | null {
  const changes = [
    ...described('The request', state.holds.get(task.id)?.release?.fate),
    ...described('The reply', task.replyHold?.release?.fate),
  ];
  if (changes.length === 0) return null;
  return (
    <Tip text={changes.join('\n')}>
      <span className="row by-hand">
        <Chip label="By hand" Icon={Hand} tone="amber" />
      </span>
    </Tip>
  );
}
