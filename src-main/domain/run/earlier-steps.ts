// Model steps from before messages had parts: in journal format 4, and in version 1 of traces and recordings.
// What has another shape is passed on as it is, for the reader's schema to judge.
import { isRecord } from '../record';

const written = (type: string, text: unknown): object[] => (text ? [{ type, text }] : []);

function callParts(calls: unknown, idOf: (at: number) => string): object[] {
  return (Array.isArray(calls) ? calls : []).map((call, at) => ({ type: 'call', id: idOf(at), ...call }));
}

/** Results stood right after their calls, in order. So a result's place in the prompt serves as the id of both. */
function upgradeMessage(message: unknown, place: number): unknown {
  if (!isRecord(message) || typeof message.content !== 'string') return message;
  const { role, content, tool_calls, tool_name = '' } = message;
  const idAt = (at: number): string => `call${String(at).padStart(5, '0')}`;
  if (role === 'tool')
    return { role, parts: [{ type: 'result', call_id: idAt(place), name: tool_name, text: content }] };
  return {
    role,
    parts: [...written('text', content), ...callParts(tool_calls, (at) => idAt(place + 1 + at))],
  };
}

function upgradeInput(input: unknown): unknown {
  if (!isRecord(input) || input.kind !== 'model' || !Array.isArray(input.added)) return input;
  return { ...input, added: input.added.map((one, at) => upgradeMessage(one, Number(input.kept) + at)) };
}

function upgradeOutcome(outcome: unknown, stepId: unknown): unknown {
  if (!isRecord(outcome) || !isRecord(outcome.reply) || typeof outcome.reply.text !== 'string')
    return outcome;
  const { text, thinking, tool_calls, ...counts } = outcome.reply;
  const calls = callParts(tool_calls, (at) => `${typeof stepId === 'string' ? stepId : 'call'}.${at}`);
  const parts = [...written('thinking', thinking), ...written('text', text), ...calls];
  return { ...outcome, reply: { parts, ...counts } };
}

/** For whatever holds a step's `input` or `outcome`: an event, or a recorded step. */
export function upgradeStep(step: unknown): unknown {
  if (!isRecord(step)) return step;
  return {
    ...step,
    ...('input' in step && { input: upgradeInput(step.input) }),
    ...('outcome' in step && { outcome: upgradeOutcome(step.outcome, step.step_id ?? step.step) }),
  };
}
