// What agents can ask about their chat's changes.
import { fail } from '../../../domain/problem';
import { withAllAsked } from '../../../domain/run/task';
import { MAX } from '../../../protocol/limits';
import type { Core } from '../../core';
import type { AssignedTask } from '../../runs/assigned-task';
import { openStep } from '../../runs/calls/steps';
import type { CallHandlers } from '../../runs/hooks';
import type { Chat } from './chat-changes';
import type { VersionJobs } from './jobs';

export function agentCalls(
  { store: { journal }, notices, agentSetup }: Pick<Core, 'store' | 'notices' | 'agentSetup'>,
  versions: VersionJobs,
): CallHandlers<'list_changes' | 'diff_changes' | 'undo_change'> {
  function chatOf({ run: { id, state }, task }: AssignedTask): Chat {
    const turns = journal.turnsBefore(state.start.chat_id, state.start.at, MAX.historyTurns);
    const { workspace } = agentSetup.skillsFor(state.start, state.agents.get(task.agentId)).setup;
    return { run_ids: [...turns.map(({ run_id }) => run_id), id], workspace };
  }

  return {
    list_changes: (assigned) => versions.ask('listForAgent', chatOf(assigned)),
    diff_changes(assigned, { change }) {
      if (change !== undefined) return versions.ask('diffOfChange', { chat: chatOf(assigned), change });
      const { run, task } = assigned;
      const task_ids =
        task.via === 'review' && task.parent
          ? withAllAsked(task.parent).map(({ id }) => id)
          : [...run.state.tasks.keys()];
      return versions.ask('diffOfTasks', { run_id: run.id, task_ids });
    },
    async undo_change(assigned, { step_id, ...request }) {
      const { effect = 'read' } = openStep(assigned, step_id);
      if (!request.dry_run && effect === 'read')
        fail('not_permitted', 'Only a call that was approved can undo.');
      const { run_id, ...undoing } = await versions.ask('undoForAgent', {
        ...request,
        chat: chatOf(assigned),
      });
      if (!request.dry_run) notices.post({ type: 'changes', run_id });
      return undoing;
    },
  };
}
