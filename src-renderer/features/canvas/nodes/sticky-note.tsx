import type { Node, NodeProps } from '@xyflow/react';
import { type ReactElement, useEffect, useRef } from 'react';
import { withNotes } from '../../../entities/team/fragments';
import { editTeam, useTeam } from '../../../entities/team/store';
import { focusNode, noteId, useCanvas } from '../store';

export type NoteNode = Node<{ index: number; text: string }, 'note'>;

function write(index: number, text: string): void {
  editTeam((team) =>
    withNotes(team, team.sticky_notes?.map((note, at) => (at === index ? { ...note, text } : note)) ?? []),
  );
}

function Editor({ index }: NoteNode['data']): ReactElement {
  // Not the node's text: that learns of an edit a moment later, which would send the caret to the end.
  const text = useTeam(({ team }) => team.sticky_notes?.[index]?.text ?? '');
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    box.current?.focus({ preventScroll: true });
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, []);
  return (
    <textarea
      ref={box}
      className="sticky-note nodrag nopan nowheel nokey"
      aria-label="Text of the note"
      placeholder="For people. No agent sees it."
      value={text}
      onChange={({ target }) => write(index, target.value)}
      onBlur={() => useCanvas.setState({ writing: null })}
      onKeyDown={({ key }) => key === 'Escape' && focusNode(noteId(index))}
    />
  );
}

export function StickyNoteNode({ data }: NodeProps<NoteNode>): ReactElement {
  const writing = useCanvas((store) => store.writing === data.index);
  if (writing) return <Editor {...data} />;
  return (
    <p className="sticky-note" data-empty={data.text === ''}>
      {data.text || 'Double-click to write.'}
    </p>
  );
}
