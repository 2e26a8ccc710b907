import { z } from 'zod';
import { CALLS, type CallName, type FrameOf } from '../../protocol/bus';
import { compiled } from '../../protocol/compiled';
import { type Result, fail, toProblem } from '../../protocol/problem';
import { isWithAgent } from '../../protocol/run-state';
import type { Member } from '../member';
import type { Posting } from '../posting';
import type { CallHandlers, CallServices } from './handlers';
import { messageCalls } from './messages';
import { outsideCalls } from './outside';
import { stepCalls } from './steps';
import { teamworkCalls } from './teamwork';

const HANDLERS: CallHandlers<CallName> = { ...messageCalls, ...stepCalls, ...teamworkCalls, ...outsideCalls };

/** Carries out an agent's call, and acknowledges it once what it did is in the journal. */
export async function answerCall(
  member: Member,
  frame: FrameOf<'call'>,
  posting: Posting | undefined,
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
