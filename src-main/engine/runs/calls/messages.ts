import { derivedId, replyTo } from '../../../bus/ids';
import { firstOf } from '../../../domain/first-of';
import { compose, inform, isFinalReply, isRequest, isSuccess } from '../../../domain/messages';
import { nameKey } from '../../../domain/names';
import { fail, refuseIf, toProblem } from '../../../domain/problem';
import { type RunState, membersOf } from '../../../domain/run/run-state';
import type { Task } from '../../../domain/run/task';
import { isStandIn } from '../../../domain/team/agents';
import type { Via } from '../../../protocol/events/events';
import type { RequestStatus } from '../../../protocol/frames/agent';
import { type Message, USER } from '../../../protocol/hiacp';
import type { AssignedTask } from '../assigned-task';
import type { CallHandlers, RunHooks } from '../hooks';
import { checkAbility, checkPermission, resolveReceiver } from '../rules/permissions';
import { conclude, vetRequest } from '../rules/settle';

function requireOwnName({ task }: AssignedTask, { sender_id }: Message): void {
  if (sender_id !== task.agentId)
    fail('not_permitted', `${task.agentId} cannot send a message as "${sender_id}".`);
}

function viaOf(state: RunState, { receiver_id, performative }: Message): Via {
  if (receiver_id === USER) return 'question';
  if (state.helpers.has(receiver_id)) return 'helper';
  return performative === 'CFP' ? 'vote' : 'delegate';
}

function statusOf(request: Task | undefined): RequestStatus {
  return {
    found: request !== undefined,
    timed_out: request?.timedOut ?? false,
    reply: request?.reply ?? null,
  };
}

/** An agent learns only of requests that it sent. */
function ownRequest({ run, task }: AssignedTask, id: string): Task | undefined {
  const request = run.state.tasks.get(id);
  return request?.request.sender_id === task.agentId ? request : undefined;
}

/** A message that wants no reply goes to the receiver's inbox. It may go along an edge, or back to the asker. */
function tell(assigned: AssignedTask, message: Message, step_id: string): void {
  const { run, task } = assigned;
  const { performative, receiver_id } = message;
  if (performative !== 'INFORM')
    fail('bad_input', `${performative} is only ever a reply. A task is answered by returning from it.`);
  if (isStandIn(run.state.agents.get(receiver_id)))
    fail('bad_input', `${run.state.nameOf(receiver_id)} is outside the team, and takes only requests.`);
  const free = receiver_id === task.request.sender_id;
  if (!free) refuseIf(checkPermission(run.state, task.agentId, receiver_id, viaOf(run.state, message)));
  run.record({ type: 'message', message, via: 'delegate', task_id: task.id, step_id });
}

/** A teammate is found at once, so that an agent's messages keep their order. Only one outside takes a while. */
function findReceiver(
  assigned: AssignedTask,
  hooks: RunHooks[],
  name: string,
  kind: 'delegate' | 'handoff',
): string | Promise<string> {
  try {
    return resolveReceiver(assigned.run.state, assigned.task.agentId, name, kind);
  } catch (error) {
    const isUnknown = toProblem(error).code === 'unknown_agent';
    const found = isUnknown && firstOf(hooks, (one) => one.findReceiver?.(assigned, name, error));
    if (found) return found;
    throw error;
  }
}

function handOff({ run, task }: AssignedTask, message: Message, step_id: string): void {
  if (!isRequest(message)) fail('bad_input', 'Only a request can be handed off.');
  // Vetted before it is recorded, because recording it takes the task from this agent.
  const refused = vetRequest(run.state, task, message.receiver_id, 'handoff');
  run.record(
    ...(refused?.events ?? [{ type: 'message', message, via: 'handoff', task_id: task.id, step_id }]),
  );
  refuseIf(refused?.told);
}

export const messageCalls: CallHandlers<'accept' | 'reply' | 'send' | 'status' | 'resolve' | 'broadcast'> = {
  accept({ run, task }) {
    const message = replyTo(task.request, 'accept', { performative: 'ACCEPT', content: {} }, Date.now());
    if (!task.accepted) run.record({ type: 'message', message, via: task.via });
    return null;
  },

  reply(assigned, { message, inbox_read }) {
    const { run, task } = assigned;
    requireOwnName(assigned, message);
    const fits = message.in_reply_to === task.id && message.receiver_id === task.request.sender_id;
    if (!fits || !isFinalReply(message) || run.state.wasSent(message.message_id)) {
      fail(
        'bad_input',
        'A task ends with one new INFORM, PROPOSE, REFUSE or FAILURE, sent to its asker in reply to its request.',
      );
    }
    const unread =
      inbox_read === undefined ? [] : (run.state.inboxes.get(task.agentId)?.slice(inbox_read) ?? []);
    if (isSuccess(message) && unread.some(({ sender_id }) => sender_id === USER)) return 'unread';
    run.record(conclude(run.state, task, message));
    return 'sent';
  },

  async send(assigned, { step_id, handoff, wait, ...sent }, { hooks }) {
    const { run, task } = assigned;
    const { message_id, reply_by, in_reply_to } = sent.message;
    requireOwnName(assigned, sent.message);
    if (in_reply_to !== undefined) fail('bad_input', 'A reply cannot be sent as a new message.');
    // A restarted agent repeats the id of what it sent before. The repeat is dropped, and the first one's reply given.
    if (!run.state.wasSent(message_id)) {
      if (run.state.limit) await assigned.stall(step_id);
      const outcome = task.steps.get(step_id)?.outcome;
      if (outcome?.kind === 'error') refuseIf(outcome.problem);
      const kind = handoff ? 'handoff' : 'delegate';
      const found = findReceiver(assigned, hooks, sent.message.receiver_id, kind);
      const receiver_id = typeof found === 'string' ? found : await found;
      const message = { ...sent.message, receiver_id };
      const timeout_seconds =
        sent.timeout_seconds ?? (reply_by ? (Date.parse(reply_by) - Date.now()) / 1000 : undefined);
      if (handoff) handOff(assigned, message, step_id);
      else if (!isRequest(message)) tell(assigned, message, step_id);
      else
        run.record({
          type: 'message',
          message,
          via: viaOf(run.state, message),
          task_id: task.id,
          step_id,
          timeout_seconds,
        });
    }
    // A request that the debugger holds has opened no task yet, so its sender stays at the send.
    if (isRequest(sent.message) && run.state.holds.has(message_id))
      await run.until(task, () => run.state.tasks.get(message_id));
    const request = ownRequest(assigned, message_id);
    // After a handoff there is nothing to come back to: the wait ends when the task is taken away.
    if (handoff) await run.until(task, () => undefined);
    if (wait && request) await run.until(task, () => request.reply ?? (request.timedOut || undefined));
    return statusOf(request);
  },

  async status(assigned, { request_id, wait_seconds }) {
    const { run, task } = assigned;
    const request = ownRequest(assigned, request_id);
    if (request && wait_seconds) await run.until(task, () => request.reply, wait_seconds * 1000);
    return statusOf(request);
  },

  async resolve(assigned, { names }, { hooks }) {
    const ids = names.map(async (name) => findReceiver(assigned, hooks, name, 'delegate'));
    return [...new Set(await Promise.all(ids))];
  },

  async broadcast(assigned, { step_id, key, topic, payload }) {
    const { run, task } = assigned;
    const { state } = run;
    if (state.limit) await assigned.stall(step_id);
    refuseIf(checkAbility(state, task.agentId, 'broadcast'));
    const subscribers = membersOf(state)
      .filter(
        ({ id, subscribes }) =>
          id !== task.agentId && subscribes?.some((name) => nameKey(name) === nameKey(topic)),
      )
      .map(({ id }) => id);
    const body = inform(payload ?? null);
    for (const receiver_id of subscribers) {
      const message_id = derivedId(task.id, key, receiver_id);
      const envelope = {
        message_id,
        conversation_id: derivedId(task.id, key),
        sender_id: task.agentId,
        receiver_id,
      };
      const message = compose(envelope, { ...body, content: { ...body.content, topic } }, Date.now());
      if (!state.wasSent(message_id))
        run.record({ type: 'message', message, via: 'broadcast', task_id: task.id, step_id });
    }
    return subscribers;
  },
};
