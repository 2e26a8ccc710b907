// Holds a result to its schema, whoever made it: a model, a skill, a program, another machine or a person.
import { failure, isSuccess } from '../../../domain/messages';
import { problem } from '../../../domain/problem';
import { dataIn, schemaFor, typedResult } from '../../../domain/run/output';
import type { RunState } from '../../../domain/run/run-state';
import type { Task } from '../../../domain/run/task';
import { fitOutput, readOutput } from '../../../models/arguments/output';
import type { Message } from '../../../protocol/hiacp';

/** The reply with its result as data, or else a failure in its place. */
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
  const cause = `${state.nameOf(task.agentId)}'s result does not fit its output. ${reading.faults}.`;
  return { ...reply, content_type: undefined, ...failure(problem('output_invalid', cause)) };
}
