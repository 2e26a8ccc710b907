import { feedItemOf } from '../../../domain/run/feed';
import { RunState } from '../../../domain/run/run-state';
import { CHAT_MAX, type ChatSummary } from '../../../protocol/commands/chats';
import type { RunEvent, RunSummary } from '../../../protocol/events/events';

export interface Turn {
  run: RunSummary;
  events: RunEvent[];
}

/** A title that was cut from a message loses its last word, which could be the start of a secret. */
function headingOf({ title }: ChatSummary): string {
  return (title.length >= CHAT_MAX.nameChars ? title.replace(/\S+$/, '…') : title).split('\n')[0] ?? '';
}

/** The request, what the user and the agents said to each other in mid-run, and the answer. */
function linesOf({ run: { prompt, to, answer, error, status, started_at }, events }: Turn): string[] {
  const state = RunState.from(events);
  const between = events.flatMap((event) => {
    const item = event.type === 'message' ? feedItemOf(event) : undefined;
    if (item?.type !== 'message') return [];
    return [`## ${item.role === 'user' ? 'You' : state.nameOf(item.agent_id ?? to)}`, item.content];
  });
  return [
    `## You, ${new Date(started_at).toLocaleString('sv').slice(0, 16)}`,
    prompt,
    ...between,
    `## ${state.nameOf(state.root?.reply?.sender_id ?? to)}`,
    answer ?? `_No answer. ${error?.message ?? `The run is ${status}.`}_`,
  ];
}

export function chatAsMarkdown(chat: ChatSummary, turns: Turn[]): string {
  return `${[`# ${headingOf(chat)}`, `A chat with ${chat.team_name}.`, ...turns.flatMap(linesOf)].join('\n\n')}\n`;
}
