import { PromptLog } from '../domain/run/prompt-log';
import { addCall, noUsage } from '../domain/run/usage';
import type { Prompt } from '../protocol/events/step';
import type { Usage } from '../protocol/team/model';
import type { RowDetail } from '../protocol/views/trace';
import { Flag, Kind } from './outline';
import type { Trace } from './trace';

/** The prompt as the journal has it, which is without the chat's earlier turns. */
function promptOf(trace: Trace, step: number): Prompt | undefined {
  const { outline } = trace;
  // A skill's own call stands alone. The agent's calls each build on the one before.
  const calls = outline.has(step, Flag.inner)
    ? [step]
    : outline
        .childrenOf(outline.get('task', step))
        .filter((one) => one <= step && outline.kind(one) === Kind.model && !outline.has(one, Flag.inner));
  const log = new PromptLog();
  let prompt: Prompt | undefined;
  for (const call of calls) {
    const input = trace.inputOf(call);
    prompt = input?.kind === 'model' ? log.read(input) : undefined;
  }
  return prompt;
}

function usageOf(trace: Trace, span: number): Usage | undefined {
  const { outline } = trace;
  const within = (one: number): number[] =>
    outline.kind(one) === Kind.model
      ? [one]
      : outline.childrenOf(one).flatMap((child) => (outline.kind(child) === Kind.task ? [] : within(child)));
  const usage = noUsage();
  for (const call of within(span)) {
    const outcome = trace.outcomeOf(call);
    const milliseconds = outline.at(outline.get('end', call)) - outline.at(outline.get('input', call));
    if (outcome?.kind === 'reply') addCall(usage, outcome.reply, milliseconds);
  }
  return usage.calls > 0 ? usage : undefined;
}

/** All about the row that an event is part of. */
export function detailOf(trace: Trace, eventSeq: number): RowDetail {
  const { outline } = trace;
  const seq = outline.get('row', eventSeq) || eventSeq;
  const event = trace.event(outline.get('input', seq) || seq);
  const task = outline.get('task', seq);
  const kind = outline.kind(seq);
  const isOfTask = (one: number): boolean =>
    outline.get('task', one) === task &&
    outline.has(one, Flag.ofTask) &&
    outline.word('type', one) === 'message';
  const exchange = (task ? outline.where(isOfTask) : []).flatMap((one) => {
    const sent = trace.eventAs('message', one);
    return sent ? { seq: one, at: sent.at, message: sent.message } : [];
  });
  return {
    row: trace.row(seq),
    event,
    conversation_id: (event.type === 'message' ? event : exchange[0])?.message.conversation_id,
    exchange,
    outcome: kind === Kind.model || kind === Kind.tool ? trace.outcomeOf(seq) : undefined,
    prompt: kind === Kind.model ? promptOf(trace, seq) : undefined,
    usage: outline.isSpan(seq) ? usageOf(trace, seq) : undefined,
  };
}
