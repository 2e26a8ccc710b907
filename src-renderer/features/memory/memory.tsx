import { Brain, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { keepsMemory } from '@domain/features/memory/access';
import { MEMORY_MAX, type MemoryNote } from '@protocol/events/memory';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { goTo } from '../../entities/navigation/open-team';
import { useTeam, useTeamPath } from '../../entities/team/store';
import { closeDialog } from '../../entities/window/dialogs';
import { Button, IconButton } from '../../ui/controls/button';
import { TextBox } from '../../ui/controls/fields';
import { Callout, Empty, Pending } from '../../ui/states';
import { when } from '../../ui/text/format';
import { revealed } from '../../ui/text/verbatim-text';
import { useAction } from '../../ui/use-action';

function NoteForm({ note, onDone }: { note?: MemoryNote; onDone: () => void }): ReactElement {
  const team_path = useTeamPath();
  const [text, setText] = useState(note?.text ?? '');
  const { busy, problem, run } = useAction();
  const save = (): Promise<void> =>
    run(() => api.call('memory.save', { team_path, id: note?.id, text }).then(onDone));
  return (
    <div className="stack grow">
      <TextBox multiline aria-label="Note" autoFocus value={text} onText={setText} />
      {problem && <Callout {...problem} />}
      <div className="row">
        <Button look="primary" disabled={busy} onClick={() => void save()}>
          Save
        </Button>
        <Button onClick={onDone}>Cancel</Button>
      </div>
    </div>
  );
}

function Note({ note, chatTitle }: { note: MemoryNote; chatTitle?: string }): ReactElement {
  const team_path = useTeamPath();
  const [editing, setEditing] = useState(false);
  const { id, text, source, created_at, edited_at } = note;
  if (editing) return <NoteForm note={note} onDone={() => setEditing(false)} />;
  const place = chatTitle === undefined ? 'a chat that was deleted' : `“${chatTitle}”`;
  return (
    <>
      <div className="grow">
        <p className="plain-text">{revealed(text)}</p>
        <p className="field-note">
          {source ? `Kept by ${source.agent_id} in ${place}` : 'Written by you'}, {when(created_at)}
          {edited_at !== null && `. You edited it, ${when(edited_at)}`}
        </p>
      </div>
      {source && chatTitle !== undefined && (
        <Button onClick={() => goTo(team_path, source.chat_id).then(closeDialog)}>Open chat</Button>
      )}
      <IconButton label="Edit note" Icon={Pencil} onClick={() => setEditing(true)} />
      <IconButton
        label="Delete note"
        Icon={Trash2}
        onClick={() => api.call('memory.remove', { team_path, id })}
      />
    </>
  );
}

function TeamMemory({ team_path }: { team_path: string }): ReactElement {
  const { team } = useTeam();
  // Another host's run may have written one too.
  const { value: notes, problem } = useCall('memory.list', { team_path }, ({ type }) =>
    ['memory', 'run'].includes(type),
  );
  const chats = useCall('chat.list', { team_path }).value;
  const [adding, setAdding] = useState(false);
  if (!notes) return <Pending problem={problem} />;
  const used = notes.reduce((sum, { text }) => sum + text.length, 0);
  const add = (
    <Button onClick={() => setAdding(true)}>
      <Plus /> Add a note
    </Button>
  );
  if (notes.length === 0 && !adding)
    return (
      <Empty
        Icon={Brain}
        title={`${team.name} remembers nothing yet`}
        text="Say “Remember that …” in a chat, and the team knows it in every later one."
      >
        {add}
      </Empty>
    );
  return (
    <>
      <div className="row">
        <p className="grow faint">
          What {team.name} knows in every chat: {notes.length} of {MEMORY_MAX.notes} notes, and {used} of{' '}
          {MEMORY_MAX.chars} characters.
        </p>
        {add}
      </div>
      {!team.agents.some((agent) => keepsMemory({ team }, agent)) && (
        <Callout
          tone="amber"
          message="No agent reads these notes."
          hint="Switch on Remember across chats, under Teamwork in the lead’s inspector."
        />
      )}
      <ul className="entries" aria-label="Memory">
        {notes.map((note) => (
          <li key={note.id} className="row">
            <Note
              note={note}
              chatTitle={chats?.find((chat) => chat.chat_id === note.source?.chat_id)?.title}
            />
          </li>
        ))}
        {adding && (
          <li className="row">
            <NoteForm onDone={() => setAdding(false)} />
          </li>
        )}
      </ul>
    </>
  );
}

export function Memory(): ReactElement {
  const path = useTeamPath();
  if (path) return <TeamMemory team_path={path} />;
  return <Empty Icon={Brain} title="No team is open" text="Each team has a memory of its own." />;
}
