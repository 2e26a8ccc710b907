import { textOf } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import type { EventBody } from '../../../protocol/events/events';
import { USER } from '../../../protocol/hiacp';

const QUOTED_CHARS = 60;

/** How far into its inbox the agent's model has got, by the calls that it answered. */
function readBy(state: RunState, agentId: string): number {
  let read = 0;
  for (const task of state.tasks.values()) {
    if (task.agentId !== agentId) continue;
    for (const { input, outcome } of task.steps.values())
      if (input?.kind === 'model' && outcome?.kind === 'reply') read = Math.max(read, input.inbox_read);
  }
  return read;
}

function quote(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ').trim()];
  return `"${characters.slice(0, QUOTED_CHARS).join('')}${characters.length > QUOTED_CHARS ? '…' : ''}"`;
}

/** For a run that is about to end: a warning for each message that the user added, and no model has read. */
export function warnOfUnread(state: RunState): EventBody[] {
  const task_id = state.root?.id;
  if (task_id === undefined) return [];
  return [...state.inboxes].flatMap(([agent_id, inbox]) => {
    if (!inbox.some(({ sender_id }) => sender_id === USER)) return [];
    return inbox.slice(readBy(state, agent_id)).flatMap((message): EventBody[] => {
      const key = `unread ${message.message_id}`;
      if (message.sender_id !== USER || state.warnings.has(key)) return [];
      const text = `The run ended before ${state.nameOf(agent_id)} read your message ${quote(textOf(message))}.`;
      const cause = problem('message_unread', text, { hint: 'Send it again if it still matters.' });
      return [{ type: 'warning', agent_id, task_id, key, problem: cause }];
    });
  });
}
