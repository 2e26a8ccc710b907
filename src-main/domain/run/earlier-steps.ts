// Model steps from before messages had parts: in journal format 4, and in version 1 of traces, recordings and the wire.
// What has another shape is passed on as it is, for the reader's schema to judge.
import type { StepInput, StepOutcome } from '../../protocol/events/step';
import type { ChatMessage, Part } from '../../protocol/team/model';
import { callsIn, resultsIn, textIn, thinkingIn } from '../parts';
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

/** For whatever holds a step's `input` or `outcome`: an event, a recorded step, or the input of a call. */
export function upgradeStep(step: unknown): unknown {
  if (!isRecord(step)) return step;
  return {
    ...step,
    ...('input' in step && { input: upgradeInput(step.input) }),
    ...('outcome' in step && { outcome: upgradeOutcome(step.outcome, step.step_id ?? step.step) }),
  };
}

const earlierCalls = (parts: Part[]): object[] =>
  callsIn(parts).map(({ name, arguments: given }) => ({ name, arguments: given }));

function earlierMessage({ role, parts }: ChatMessage): object {
  const [result] = resultsIn(parts);
  if (result) return { role, tool_name: result.name, content: result.text };
  const calls = earlierCalls(parts);
  return { role, content: textIn(parts), tool_calls: calls.length > 0 ? calls : undefined };
}

export function earlierInput(input: StepInput | undefined): object | undefined {
  return input?.kind === 'model' ? { ...input, added: input.added.map(earlierMessage) } : input;
}

export function earlierOutcome(outcome: StepOutcome | undefined): object | undefined {
  if (outcome?.kind !== 'reply') return outcome;
  const { parts, ...counts } = outcome.reply;
  const said = {
    text: textIn(parts),
    thinking: thinkingIn(parts) || undefined,
    tool_calls: earlierCalls(parts),
  };
  return { ...outcome, reply: { ...said, ...counts } };
}
