import type { RunEvent } from '../../protocol/events/events';
import { USER } from '../../protocol/hiacp';
import type { FeedItem } from '../../protocol/views/feed';
import { isRequest, textOf } from '../messages';
import { describeProblem } from '../problem';

/** What an event means to the user, if anything. */
export function feedItemOf(event: RunEvent): FeedItem | undefined {
  switch (event.type) {
    case 'run_started':
      return { type: 'message', role: 'user', content: event.prompt };
    case 'run_finished': {
      const { status, answer, error } = event;
      const content = answer ?? (error ? describeProblem(error) : '');
      const warnings = event.warnings?.map(({ code, message }) => ({ code, message })) ?? [];
      return {
        type: 'message',
        role: 'assistant',
        content,
        status,
        ...(warnings.length > 0 && { warnings }),
      };
    }
    case 'message': {
      const { message } = event;
      if (message.sender_id === USER && message.performative === 'INFORM')
        return { type: 'message', role: 'user', content: textOf(message) };
      if (message.receiver_id !== USER || !isRequest(message)) return undefined;
      const agent_id = message.sender_id;
      return { type: 'message', role: 'assistant', content: textOf(message), agent_id, status: 'question' };
    }
    case 'approval_requested':
      return { type: event.type, approval: event.approval };
    case 'approval_resolved':
      return { type: event.type, approval_id: event.approval_id, decision: event.decision };
    default:
      return undefined;
  }
}
