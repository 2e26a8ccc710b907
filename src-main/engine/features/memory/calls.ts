// What an agent asks of its team's memory.
import { derivedId } from '../../../bus/ids';
import { isCheckChat } from '../../../domain/checks';
import { keepsMemory, memoryChangesOf } from '../../../domain/features/memory/access';
import { oneLine } from '../../../domain/features/memory/orders';
import { privateTextOf } from '../../../domain/features/private-text';
import { ProblemError, fail } from '../../../domain/problem';
import { FORGET, MEMORY_MAX, REMEMBER } from '../../../protocol/events/memory';
import { LOCAL_ONLY, PRIVATE } from '../../../protocol/events/private-text';
import type { Step } from '../../../protocol/events/step';
import type { Core } from '../../core';
import type { AssignedTask } from '../../runs/assigned-task';
import { askPermission } from '../../runs/calls/approvals';
import { openStep } from '../../runs/calls/steps';
import type { CallHandlers } from '../../runs/hooks';
import { whyToAsk } from './approval';
import type { jobs } from './jobs';

export type Parts = Pick<Core, 'store' | 'secrets' | 'notices' | 'threads'>;

/** Short, since a model has to copy it. */
export const noteId = (...seeds: string[]): string => derivedId(...seeds).slice(0, 8);

export function noteText(secrets: Parts['secrets'], given: string): string {
  const text = oneLine(secrets.hide(given));
  if (text === '') fail('bad_input', 'The note is empty.');
  if (text.length > MEMORY_MAX.noteChars)
    fail(
      'too_large',
      `A note has at most ${MEMORY_MAX.noteChars} characters, and this one has ${text.length}.`,
    );
  return text;
}

function memoryStep(assigned: AssignedTask, stepId: string): Step {
  const { start, agents } = assigned.run.state;
  const agent = agents.get(assigned.task.agentId);
  if (!start.memory || !agent || !keepsMemory(start, agent))
    fail('not_permitted', 'This agent does not have the "memory" ability.');
  return openStep(assigned, stepId);
}

const changeBy = ({ run, task }: AssignedTask, step: Step) =>
  memoryChangesOf(run.state).find(({ task_id, step_id }) => task_id === task.id && step_id === step.id);

export function memoryCalls({
  store,
  secrets,
  notices,
  threads,
}: Parts): CallHandlers<'remember' | 'forget' | 'search_chats'> {
  async function approve(assigned: AssignedTask, step: Step, tool: string, body: string): Promise<void> {
    const note = step.approval?.preview.note ?? whyToAsk(store.journal, assigned.run.state, step, body);
    if (note === undefined) return;
    const title = tool === REMEMBER ? 'Remember this in later chats' : 'Forget this note';
    const preview = { title, format: 'text', body, scope: 'this note', standing: 'none', note } as const;
    const verdict = await askPermission(assigned, step, tool, preview);
    if (!verdict.run && verdict.outcome?.kind === 'error') throw new ProblemError(verdict.outcome.problem);
    // The task may have ended while it waited.
    openStep(assigned, step.id);
  }

  function record(
    { run, task }: AssignedTask,
    step: Step,
    change: 'added' | 'removed',
    { id, text }: { id: string; text: string },
  ): void {
    const at = { task_id: task.id, step_id: step.id, agent_id: task.agentId };
    run.record({ type: 'memory_changed', ...at, change, id, text });
    notices.post({ type: 'memory' });
  }

  return {
    async remember(assigned, { step_id, text: given }) {
      const step = memoryStep(assigned, step_id);
      const { run, task } = assigned;
      const { team_path, chat_id } = run.state.start;
      const earlier = changeBy(assigned, step);
      if (earlier) return earlier.id;
      const text = noteText(secrets, given);
      const kept = privateTextOf(run.state).get(LOCAL_ONLY);
      if (kept)
        fail('local_only', `This chat has read ${kept.from}, which is local only, so it can keep no note.`, {
          hint: 'Say it in a new chat.',
        });
      // It follows from the step, so a repeat after a crash adds nothing.
      const id = noteId(run.id, task.id, step_id);
      if (isCheckChat(chat_id)) return id;
      await approve(assigned, step, REMEMBER, text);
      const note = store.memory.add(team_path, id, text, { agent_id: task.agentId, chat_id, run_id: run.id });
      record(assigned, step, 'added', note);
      return note.id;
    },

    async forget(assigned, { step_id, id }) {
      const step = memoryStep(assigned, step_id);
      const { team_path, chat_id } = assigned.run.state.start;
      if (changeBy(assigned, step) || isCheckChat(chat_id)) return null;
      const note = store.memory.note(team_path, id);
      await approve(assigned, step, FORGET, note.text);
      store.memory.remove(team_path, id);
      record(assigned, step, 'removed', note);
      return null;
    },

    async search_chats(assigned, { step_id, query }) {
      memoryStep(assigned, step_id);
      const { run, task } = assigned;
      const { team_path, chat_id, at, memory } = run.state.start;
      if (!memory?.has_chats) return [];
      const search = { team_path, chat_id, before: at, query };
      const found = await threads.shared<typeof jobs>('features/memory').ask('search', search);
      openStep(assigned, step_id);
      const text = { kind: PRIVATE, from: 'an earlier chat' };
      if (found.length > 0 && !privateTextOf(run.state).has(PRIVATE))
        run.record({ type: 'private_read', task_id: task.id, step_id, text });
      return found;
    },
  };
}
