// What an outside coding agent is told.
import { asText, textOf } from '../../domain/messages';
import { outerStepOf } from '../../domain/run/step-ids';
import { clipped } from '../../domain/words/figures';
import type { Step } from '../../protocol/events/step';
import type { ChatTurn } from '../../protocol/frames/agent';
import { type Message, USER } from '../../protocol/hiacp';

const HISTORY_CHARS = 60_000;
const CALLS_TOLD = 40;

export const paragraphs = (...parts: (string | false | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');

/** The latest that fit. */
export function describeTurns(turns: ChatTurn[]): string | undefined {
  const texts = turns.map(({ prompt, answer, work }) =>
    [prompt && `Request: ${prompt}`, work && `What was done:\n${work}`, answer && `Answer: ${answer}`]
      .filter(Boolean)
      .join('\n')
      .slice(0, HISTORY_CHARS / 2),
  );
  let room = HISTORY_CHARS;
  const kept = texts.slice(texts.findLastIndex((text) => (room -= text.length) < 0) + 1);
  return kept.length > 0
    ? `<earlier_in_this_chat>\n${paragraphs(...kept)}\n</earlier_in_this_chat>`
    : undefined;
}

/** For a new session in the middle of a task. */
export function describeSteps(steps: Step[]): string | undefined {
  const lines = steps.flatMap(({ id, input, outcome }) => {
    if (input?.kind !== 'tool' || !outerStepOf(id) || !(input.skill || input.name === 'says')) return [];
    const end = outcome?.kind === 'result' ? '' : ' (did not finish)';
    return `- ${input.name} ${clipped(asText(input.arguments), 300)}${end}`;
  });
  return lines.length > 0
    ? `What you did for this task so far:\n${lines.slice(-CALLS_TOLD).join('\n')}`
    : undefined;
}

export function describeInbox(messages: Message[]): string {
  const from = ({ sender_id }: Message): string =>
    sender_id === USER ? 'The user adds' : `${sender_id} tells you`;
  return paragraphs(...messages.map((message) => `${from(message)}: ${textOf(message)}`));
}
