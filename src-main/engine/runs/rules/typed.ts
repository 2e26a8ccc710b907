// Holds a result to its schema, whoever made it: a model, a skill, a program, another machine or a person.
//
// One that does not fit goes back as a `revise` request from the agent to itself, so no kind of agent needs code for
// that.
import { asText, delegation, failure, isSuccess, parametersOf, textOf } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import { MOST_SENT_BACK, dataIn, schemaFor, typedResult } from '../../../domain/run/output';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, chainOf } from '../../../domain/run/task';
import { fitOutput, readOutput } from '../../../models/arguments/output';
import type { Body, Message } from '../../../protocol/hiacp';

/** The `task_name` of a request that sends a result back for not fitting. */
const FIT_TASK = 'fit_output';

export const isSentBack = ({ via, request }: Task): boolean =>
  via === 'revise' && request.content.task_name === FIT_TASK;

const timesSentBack = (task: Task): number => chainOf(task).findIndex((one) => !isSentBack(one));

/** A coordinator can only be run again from its start. */
const wouldRepeatEffect = (state: RunState, { agentId, steps }: Task): boolean =>
  Boolean(state.agents.get(agentId)?.coordinator) &&
  [...steps.values()].some(({ effect }) => effect === 'write');

/** The reply with its result as data. Or else a failure in its place, which has the result as `unfit`. */
export function typed(state: RunState, task: Task, reply: Message): Message {
  const schema = isSuccess(reply) && schemaFor(state, task);
  if (!schema) return reply;
  const { result } = reply.content;
  const isText = typeof result === 'string' && dataIn(reply) === undefined;
  const reading = isText ? readOutput(result, schema) : fitOutput(result, schema);
  if ('value' in reading) {
    const body = typedResult(reading.value);
    return { ...reply, ...body, content: { ...reply.content, ...body.content } };
  }
  const tries = isSentBack(task) ? ` after ${timesSentBack(task) + 1} tries` : '';
  const cause = `${state.nameOf(task.agentId)}'s result does not fit its output${tries}. ${reading.faults}.`;
  const hint = wouldRepeatEffect(state, task)
    ? 'Its skill has the effect "write", so it was not run again.'
    : undefined;
  const { performative, content } = failure(problem('output_invalid', cause, { hint }));
  const unfit = { result: asText(result), faults: reading.faults, by: task.id };
  return { ...reply, performative, content: { ...content, unfit }, content_type: undefined };
}

/**
 * The request that sends `reply` back to the task's agent, if that is due. A model's own replies have been sent back
 * within its task, and a person's answer is never put to the agent that it was given for.
 */
export function sendingBack(state: RunState, task: Task, reply: Message): Body | undefined {
  const { result, faults, by } = Object(reply.content.unfit) as Record<string, unknown>;
  if (isSuccess(reply) || by !== task.id || timesSentBack(task) >= MOST_SENT_BACK) return undefined;
  if (wouldRepeatEffect(state, task) || state.holds.get(task.id)?.release?.reply) return undefined;
  const { request } = chainOf(task)[timesSentBack(task)]!;
  const given = parametersOf(request);
  const schema = asText(schemaFor(state, task));
  const order = `Your result does not fit. ${asText(faults)}. Do no work twice, and give the whole result again as JSON alone, which fits this schema: ${schema}`;
  const context = [asText(given.context), `Your earlier result:\n${asText(result)}`];
  return delegation(`${textOf(request)}\n\n${order}`, FIT_TASK, {
    ...given,
    context: context.filter(Boolean).join('\n\n'),
  });
}
