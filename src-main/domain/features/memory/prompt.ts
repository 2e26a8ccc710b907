// The part of a prompt that holds a team's notes. Its form is fixed, so that an export can leave it out.
import type { RunEvent } from '../../../protocol/events/events';
import type { PinnedMemory } from '../../../protocol/events/memory';
import type { StepInput } from '../../../protocol/events/step';

const HEADING = 'The user told you this in earlier chats, and it still holds:';
const BLOCK = new RegExp(String.raw`\n*${HEADING}(\n- .*)+`, 'g');

/** A note has no line break. */
export function notesBlock(notes: PinnedMemory['notes'], withIds: boolean): string {
  return [HEADING, ...notes.map(({ id, text }) => `- ${text}${withIds ? ` (id: ${id})` : ''}`)].join('\n');
}

export function inputWithoutNotes(input: StepInput): StepInput {
  if (input.kind !== 'model') return input;
  const added = input.added.map((message) => ({
    ...message,
    parts: message.parts.map((part) =>
      part.type === 'text' ? { ...part, text: part.text.replace(BLOCK, '') } : part,
    ),
  }));
  return { ...input, added };
}

/** What the run itself was told to remember is a part of its talk, and stays. */
export function eventWithoutNotes(event: RunEvent): RunEvent {
  if (event.type === 'step_started') return { ...event, input: inputWithoutNotes(event.input) };
  if (event.type === 'memory_changed' && event.change === 'removed') return { ...event, text: '' };
  if (event.type !== 'run_started' || !event.memory) return event;
  return { ...event, memory: { ...event.memory, notes: [] } };
}
