import { isSuccess } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import type { EventBody } from '../../../protocol/events/events';
import type { RunRules } from '../../runs/rules/settle';
import { hasChangedFiles, hasOwnCopy } from './owners';

/** For a run that is about to end. A task's own copy is merged before it answers or hands off. */
function warnOfUnmerged(state: RunState): EventBody[] {
  return [...state.tasks.values()].flatMap((task): EventBody[] => {
    const [own, key] = [task.held ?? task.reply, `unmerged ${task.id}`];
    if (!hasOwnCopy(task) || task.handoff || (own && isSuccess(own))) return [];
    if (!hasChangedFiles(task) || state.warnings.has(key)) return [];
    const message = `${state.nameOf(task.agentId)} did not finish, so what it changed in its own copy is not in the workspace.`;
    const hint = 'To bring it there, choose Apply under the answer, or run `muster apply`.';
    return [
      {
        type: 'warning',
        agent_id: task.agentId,
        task_id: task.id,
        key,
        problem: problem('not_merged', message, { hint }),
      },
    ];
  });
}

export const rules: RunRules = { beforeEnd: warnOfUnmerged };
