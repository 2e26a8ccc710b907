// Typed results: which schema a task is held to, and what a run gives as data.
import { type Body, CONTENT_TYPE } from '../../protocol/hiacp';
import type { JsonSchema } from '../../protocol/team/model';
import { isSuccess, parametersOf } from '../messages';
import { isRecord } from '../record';
import { VIAS, answersInPlace, givesResult } from '../team/vias';
import type { RunState } from './run-state';
import type { Task } from './task';
import { NEXT_TASK } from './verdict';

/** How often a reply that does not fit goes back. */
export const MOST_SENT_BACK = 2;

/**
 * A verdict, a vote or a fact is not the agent's result. Whoever answers in another's place, and has no schema of its
 * own, is held to the other's.
 */
export function schemaFor(state: RunState, task: Task): JsonSchema | undefined {
  const { via, parent, agentId, request } = task;
  if (request.performative !== 'DELEGATE_TASK' || !VIAS[via].isWork) return undefined;
  const isInPlace =
    answersInPlace(task) && (via !== 'handoff' || state.edgesFrom(agentId, 'next').length === 0);
  return state.agents.get(agentId)?.output ?? (isInPlace && parent ? schemaFor(state, parent) : undefined);
}

/** The type is stated, so that a text which fits a schema is data too. */
export function typedResult(result: unknown): Body {
  return { performative: 'INFORM', content: { result }, content_type: CONTENT_TYPE.json };
}

/** Undefined unless the reply holds data. */
export function dataIn(reply: Body | undefined): unknown {
  const isData = reply && isSuccess(reply) && reply.content_type === CONTENT_TYPE.json;
  return isData ? reply.content.result : undefined;
}

/** The run's answer as data, or null. */
export function outputOf({ root }: RunState): unknown {
  return dataIn(root?.reply) ?? null;
}

/** Whether a request is for one item of a `for_each`. */
export function isItem(request: Body): boolean {
  return request.content.task_name === NEXT_TASK && isRecord(parametersOf(request).item);
}

/** The result of a node that stands for a team is in no message of its own, but in what its next stage was sent. */
function passedOnBy({ agentId, children }: Task): unknown {
  const sent = children.find(({ via, request }) => via === 'next' && request.sender_id === agentId)?.request;
  return sent?.content_type === CONTENT_TYPE.json && !isItem(sent) ? parametersOf(sent).task : undefined;
}

/** The typed results that the answer came by, such as the label that routed it, by agent and in order. */
export function stageOutputsOf(state: RunState): Record<string, unknown> {
  const outputs = new Map<string, unknown>();
  const visit = (task: Task): void => {
    if (isItem(task.request)) return;
    const own = task.handoff ? passedOnBy(task) : dataIn(task.held ?? task.reply);
    if (own !== undefined && schemaFor(state, task)) outputs.set(task.agentId, own);
    for (const child of task.children) if (givesResult(child)) visit(child);
  };
  if (state.root) visit(state.root);
  return Object.fromEntries(outputs);
}
