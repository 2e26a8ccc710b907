// A reply's `note` says what is wrong with its result. It goes wherever the result goes.
import { isSuccess } from '../../../domain/messages';
import type { RunState } from '../../../domain/run/run-state';
import type { Task } from '../../../domain/run/task';
import { clipped } from '../../../domain/words/figures';
import type { Body, Message } from '../../../protocol/hiacp';
import { gapsBehind } from './failures';

const NOTE_CHARS = 4000;

export function noteOf({ content: { note } }: Body): string | undefined {
  return typeof note === 'string' && note.trim() !== '' ? note : undefined;
}

/** For a note that goes on with somebody else's result. */
export function signedNote(state: RunState, reply: Message): string | undefined {
  const note = noteOf(reply);
  return note && `${state.nameOf(reply.sender_id)}: ${note}`;
}

/** Adds to the note that it has. */
export function withNotes<Reply extends Body>(reply: Reply, notes: (string | undefined)[]): Reply {
  if (!notes.some(Boolean)) return reply;
  const note = clipped([...new Set([noteOf(reply), ...notes])].filter(Boolean).join(' '), NOTE_CHARS);
  return { ...reply, content: { ...reply.content, note } };
}

/** A text with a note after it, for a reader that is given no more than the text. */
export function mentioning(text: string, note: string | undefined): string {
  return note ? `${text}\n\nA note on the work so far: ${note}` : text;
}

/** An answer also tells of the teammates that failed its agent, and of the note on each teammate's last answer. */
export function withTeamNotes(state: RunState, task: Task, reply: Message): Message {
  if (!isSuccess(reply)) return reply;
  const latest = new Map<string, string | undefined>();
  for (const { agentId, reply: answer } of task.children)
    if (answer && isSuccess(answer)) latest.set(agentId, signedNote(state, answer));
  const noted = withNotes(reply, [...gapsBehind(state, task), ...latest.values()]);
  // A helper's parent is handed the result alone.
  const { result } = noted.content;
  if (task.via !== 'helper' || typeof result !== 'string') return noted;
  return { ...noted, content: { ...noted.content, result: mentioning(result, noteOf(noted)) } };
}
