import { notesBlock } from '../../domain/features/memory/prompt';
import { FORGET } from '../../protocol/events/memory';
import type { Brief } from '../../protocol/frames/agent';
import type { Frame } from '../context/window';

/** Adds the team's notes to the system prompt. Their ids are of use only where `forget` is on offer. */
export function withNotes(frame: Frame, { memory }: Brief): Frame {
  if (!memory?.notes.length) return frame;
  const mayForget = frame.tools !== undefined || frame.system.includes(`\n- ${FORGET}: `);
  return { ...frame, system: `${frame.system}\n\n${notesBlock(memory.notes, mayForget)}` };
}
