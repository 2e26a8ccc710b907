// A run in few words, for the teacher.
import { asText, textOf } from '../../../domain/messages';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, ownReplyOf } from '../../../domain/run/task';
import { clipped } from '../../../domain/words/figures';
import type { Trial } from '../../../protocol/team/checks';

/** A small model on a processor takes minutes over a long prompt. */
const ROOM = { small: { chars: 200, lines: 8 }, large: { chars: 2000, lines: 60 } };

export const ownReply = (task: Task): string | undefined => {
  const own = ownReplyOf(task);
  return own && textOf(own);
};

/** Each with the number of the event at which it stands. */
function* linesOf(task: Task, chars: number): Iterable<[seq: number, line: string]> {
  const { agentId, request, parent, steps, replySeq = Infinity } = task;
  if (parent && task.via !== 'next')
    yield [task.seq, `${request.sender_id} asked ${agentId}: ${clipped(textOf(request), chars)}`];
  for (const { input, outcome, seq } of steps.values()) {
    if (input?.kind !== 'tool' || !input.skill || !outcome || outcome.kind === 'reply') continue;
    const given = clipped(JSON.stringify(input.arguments), chars);
    const result =
      outcome.kind === 'error' ? `failed: ${outcome.problem.message}` : `gave: ${asText(outcome.result)}`;
    yield [seq, `${agentId} used ${input.name} ${given}, which ${clipped(result, chars)}`];
  }
  const said = ownReply(task);
  const next = task.children.find(({ via }) => via === 'next' || via === 'review');
  if (said !== undefined) yield [next?.seq ?? replySeq, `${agentId} answered: ${clipped(said, chars)}`];
}

export function traceText(state: RunState, { failures }: Trial, isSmall: boolean): string {
  const { chars, lines: most } = ROOM[isSmall ? 'small' : 'large'];
  const lines = [...state.tasks.values()]
    .flatMap((task) => [...linesOf(task, chars)])
    .sort(([a], [b]) => a - b)
    .map(([, line]) => line);
  const shown = lines.length > most ? [...lines.slice(0, most / 2), '…', ...lines.slice(-most / 2)] : lines;
  return [
    `Request: ${clipped(state.start.prompt, chars * 2)}`,
    ...shown,
    `Wrong: ${clipped(failures.join(' '), chars * 2)}`,
  ].join('\n');
}
