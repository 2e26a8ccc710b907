// A run in few words, for the teacher.
import { asText, textOf } from '../../../domain/messages';
import type { RunState } from '../../../domain/run/run-state';
import type { Task } from '../../../domain/run/task';
import { clipped } from '../../../domain/words/figures';
import type { Step } from '../../../protocol/events/step';
import type { Trial } from '../../../protocol/team/checks';

/** A small model on a processor takes minutes over a long prompt. */
const ROOM = { small: { chars: 200, lines: 8 }, large: { chars: 2000, lines: 60 } };

/** The agent's own reply, before any next stage. */
export const ownReply = ({ held, reply, handoff }: Task): string | undefined => {
  const own = held ?? (handoff ? undefined : reply);
  return own && textOf(own);
};

function skillLine(who: string, { input, outcome, seq }: Step, chars: number): [number, string][] {
  if (input?.kind !== 'tool' || !input.skill || !outcome || outcome.kind === 'reply') return [];
  const result =
    outcome.kind === 'error' ? `failed: ${outcome.problem.message}` : `gave: ${asText(outcome.result)}`;
  return [
    [
      seq,
      `${who} used ${input.name} ${clipped(JSON.stringify(input.arguments), chars)}, which ${clipped(result, chars)}`,
    ],
  ];
}

export function traceText(state: RunState, { failures }: Trial, isSmall: boolean): string {
  const { chars, lines: most } = ROOM[isSmall ? 'small' : 'large'];
  const lines = [...state.tasks.values()]
    .flatMap((task): [number, string][] => {
      const { agentId, request, parent, seq, steps, replySeq = Infinity } = task;
      const said = ownReply(task);
      const next = task.children.find(({ via }) => via === 'next' || via === 'review');
      return [
        ...(parent && task.via !== 'next'
          ? [
              [seq, `${request.sender_id} asked ${agentId}: ${clipped(textOf(request), chars)}`] as [
                number,
                string,
              ],
            ]
          : []),
        ...[...steps.values()].flatMap((step) => skillLine(agentId, step, chars)),
        ...(said === undefined
          ? []
          : [[next?.seq ?? replySeq, `${agentId} answered: ${clipped(said, chars)}`] as [number, string]]),
      ];
    })
    .sort(([a], [b]) => a - b)
    .map(([, line]) => line);
  const shown = lines.length > most ? [...lines.slice(0, most / 2), '…', ...lines.slice(-most / 2)] : lines;
  return [
    `Request: ${clipped(state.start.prompt, chars * 2)}`,
    ...shown,
    `Wrong: ${clipped(failures.join(' '), chars * 2)}`,
  ].join('\n');
}
