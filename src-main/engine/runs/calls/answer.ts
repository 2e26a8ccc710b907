import { z } from 'zod';
import { compiled } from '../../../domain/compiled';
import { fail, toProblem } from '../../../domain/problem';
import { isWithAgent } from '../../../domain/run/task';
import { CALLS, type CallName, type FrameOf } from '../../../protocol/frames/agent';
import type { Result } from '../../../protocol/problem';
import type { RegisteredAgent } from '../../agents/agent';
import { outsideCalls } from '../../features/federation/calls';
import { teamworkCalls } from '../../features/teamwork';
import type { AssignedTask } from '../assigned-task';
import type { CallHandlers, CallServices } from './handlers';
import { messageCalls } from './messages';
import { stepCalls } from './steps';

const HANDLERS: CallHandlers<CallName> = { ...messageCalls, ...stepCalls, ...teamworkCalls, ...outsideCalls };

/** Carries out an agent's call, and acknowledges it once what it did is in the journal. */
export async function answerCall(
  member: RegisteredAgent,
  frame: FrameOf<'call'>,
  posting: AssignedTask | undefined,
  services: CallServices,
): Promise<void> {
  // Bound now: a result must never reach the process that replaces this one.
  const send = member.sender();
  let result: Result<unknown>;
  try {
    if (!posting || !isWithAgent(posting.task)) fail('cancelled', 'This agent does not have that task.');
    const input = compiled(CALLS[frame.name]).safeParse(frame.input);
    if (!input.success) fail('bad_input', z.prettifyError(input.error));
    result = { ok: true, value: await HANDLERS[frame.name](posting, input.data as never, services) };
  } catch (error) {
    result = { ok: false, problem: toProblem(error) };
  }
  const acknowledge = (): void => send({ type: 'result', id: frame.id, result });
  if (posting?.run.broken) result = { ok: false, problem: posting.run.broken };
  if (posting && !posting.run.broken) posting.run.afterCommit(acknowledge);
  else acknowledge();
}
