import { z } from 'zod';
import { compiled } from '../../../domain/compiled';
import { firstOf } from '../../../domain/first-of';
import { fail, resultOf } from '../../../domain/problem';
import { isWithAgent } from '../../../domain/run/task';
import { CALLS, type FrameOf } from '../../../protocol/frames/agent';
import type { AgentInstance } from '../../agents/instance';
import type { AssignedTask } from '../assigned-task';
import type { CallServices, RunHooks } from '../hooks';
import { messageCalls } from './messages';
import { stepCalls } from './steps';

const HANDLERS: RunHooks['calls'] = { ...messageCalls, ...stepCalls };

/** Carries out an agent's call, and acknowledges it once what it did is in the journal. */
export async function answerCall(
  instance: AgentInstance,
  frame: FrameOf<'call'>,
  assigned: AssignedTask | undefined,
  services: CallServices,
): Promise<void> {
  // Bound now: a result must never reach the process that replaces this one.
  const send = instance.sender();
  let result = await resultOf(() => {
    if (!assigned || !isWithAgent(assigned.task)) fail('cancelled', 'This agent does not have that task.');
    const input = compiled(CALLS[frame.name]).safeParse(frame.input);
    if (!input.success) fail('bad_input', z.prettifyError(input.error));
    const handler = HANDLERS?.[frame.name] ?? firstOf(services.hooks, ({ calls }) => calls?.[frame.name]);
    if (!handler) fail('not_permitted', `This engine does not take ${frame.name}.`);
    return handler(assigned, input.data as never, services) as unknown;
  });
  const acknowledge = (): void => send({ type: 'result', id: frame.id, result });
  if (assigned?.run.broken) result = { ok: false, problem: assigned.run.broken };
  if (assigned && !assigned.run.broken) assigned.run.afterCommit(acknowledge);
  else acknowledge();
}
