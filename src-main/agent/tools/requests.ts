// How a step sends requests, and what the tool does with which a model asks a teammate.
import { derivedId } from '../../bus/ids';
import { compose, delegation, isSuccess, problemOf, textOf } from '../../domain/messages';
import { fail } from '../../domain/problem';
import { innerStepId } from '../../domain/run/step-ids';
import type { RequestStatus } from '../../protocol/frames/agent';
import type { Body, Message } from '../../protocol/hiacp';
import type { TaskConnection } from '../task-connection';
import { CHECK } from './names';
import type { Progress } from './progress';

interface SendOptions {
  wait?: boolean;
  timeout_seconds?: number;
  handoff?: boolean;
}

export function responseOf(reply: Message): unknown {
  return reply.performative === 'INFORM' ? reply.content.result : textOf(reply);
}

/**
 * Whatever one step asks is keyed by content and occurrence, so a step that runs again gets the recorded answers, and
 * nobody is asked twice.
 */
export class StepRequests {
  private readonly occurrences = new Map<string, number>();

  constructor(
    protected readonly connection: TaskConnection,
    protected readonly stepId: string,
  ) {}

  async request(receiver: string, body: Body, options: SendOptions): Promise<RequestStatus & { id: string }> {
    const { request, brief } = this.connection;
    const id = derivedId(request.message_id, this.keyFor(receiver, body));
    const conversation_id = options.handoff ? request.conversation_id : id;
    const envelope = { message_id: id, conversation_id, sender_id: brief.agent.id, receiver_id: receiver };
    const message = compose(envelope, body, Date.now());
    return { id, ...(await this.connection.call('send', { step_id: this.stepId, message, ...options })) };
  }

  protected keyFor(...content: unknown[]): string {
    const hash = derivedId(...content);
    const occurrence = this.occurrences.get(hash) ?? 0;
    this.occurrences.set(hash, occurrence + 1);
    return innerStepId(this.stepId, `${hash}#${occurrence}`);
  }
}

/** Sends a model's request and waits. Gives the result that the model reads. */
export async function askTeammate(
  progress: Progress,
  { target_agent_id, task, timeout = 0 }: { target_agent_id: string; task: string; timeout?: number },
  step: StepRequests,
): Promise<unknown> {
  if (task.trim() === '') fail('invalid_call', '"task" is empty. Say what the teammate should do.');
  const body = delegation(task, 'task', { context: progress.sharedWith(target_agent_id) });
  const { id, reply } = await step.request(target_agent_id, body, {
    wait: true,
    timeout_seconds: timeout > 0 ? timeout : undefined,
  });
  if (!reply) {
    const response = `No answer yet. Collect it with ${CHECK}.`;
    return { success: false, response, request_id: id, error: 'timeout' };
  }
  const error = isSuccess(reply) ? null : problemOf(reply).code;
  return { success: !error, response: responseOf(reply), request_id: id, error, note: reply.content.note };
}
