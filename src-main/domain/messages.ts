import { type Body, CONTENT_TYPE, FileRef, Message, type Performative } from '../protocol/hiacp';
import { Problem } from '../protocol/problem';
import { problem } from './problem';

export function bodyOf({ performative, content, content_type }: Message): Body {
  return { performative, content, content_type };
}

/** A request opens a task, whose id is the message's id. */
export function isRequest({ performative }: Body): boolean {
  return ['REQUEST', 'DELEGATE_TASK', 'QUERY_REF', 'CFP'].includes(performative);
}

export function isSuccess({ performative }: Body): boolean {
  return performative === 'INFORM' || performative === 'PROPOSE';
}

/** Whether this is the one reply that ends a request. */
export function isFinalReply(message: Message): boolean {
  const { performative, in_reply_to } = message;
  return (
    in_reply_to !== undefined &&
    (isSuccess(message) || performative === 'REFUSE' || performative === 'FAILURE')
  );
}

export function delegation(task: string, taskName = 'task', parameters: Record<string, unknown> = {}): Body {
  return {
    performative: 'DELEGATE_TASK',
    content: { task_name: taskName, parameters: { ...parameters, task } },
    content_type: CONTENT_TYPE.text,
  };
}

export function contentTypeOf(payload: unknown): string {
  if (typeof payload === 'string') return CONTENT_TYPE.text;
  return FileRef.safeParse(payload).success ? CONTENT_TYPE.file : CONTENT_TYPE.json;
}

export function inform(result: unknown): Body {
  return { performative: 'INFORM', content: { result }, content_type: contentTypeOf(result) };
}

export function failure(cause: Problem): Body {
  return { performative: 'FAILURE', content: { error: cause.message, problem: cause } };
}

export function refusal(cause: Problem): Body {
  return { performative: 'REFUSE', content: { reason: cause.message, problem: cause } };
}

/** Why a `REFUSE` or `FAILURE` came. Peers need not attach a problem, so one is made from their text. */
export function problemOf(body: Body): Problem {
  const attached = Problem.safeParse(body.content.problem);
  if (attached.success) return attached.data;
  return problem(body.performative === 'REFUSE' ? 'refused' : 'task_failed', textOf(body));
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

export function parametersOf({ content: { parameters } }: Body): Record<string, unknown> {
  return typeof parameters === 'object' && parameters !== null ? { ...parameters } : {};
}

/** The field of `content` that a message cannot do without. */
export const MAIN_FIELD: Partial<Record<Performative, string>> = {
  REQUEST: 'skill',
  DELEGATE_TASK: 'parameters',
  QUERY_REF: 'query',
  CFP: 'question',
  PROPOSE: 'choice',
  INFORM: 'result',
  FAILURE: 'error',
  REFUSE: 'reason',
};

/** The part of a message that a person would read. */
export function textOf(body: Body): string {
  const { performative, content } = body;
  if (performative === 'REQUEST') return `${asText(content.skill)} ${asText(content.parameters)}`;
  if (performative === 'DELEGATE_TASK') {
    const parameters = parametersOf(body);
    return asText(parameters.task ?? `${asText(content.task_name)} ${asText(parameters)}`);
  }
  const field = performative === 'CANCEL' ? 'reason' : MAIN_FIELD[performative];
  return field ? asText(content[field]) : '';
}

export type Envelope = Pick<
  Message,
  'message_id' | 'conversation_id' | 'sender_id' | 'receiver_id' | 'in_reply_to'
>;

export function compose(envelope: Envelope, body: Body, now: number): Message {
  return { protocol_version: '1.0', ...envelope, ...body, timestamp: new Date(now).toISOString() };
}

/** What a reply gives its asker: the result, or else its words. */
export function responseOf(reply: Message): unknown {
  return reply.performative === 'INFORM' ? reply.content.result : textOf(reply);
}
