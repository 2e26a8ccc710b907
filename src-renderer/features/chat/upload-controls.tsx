import { MAX } from '@protocol/limits';
import { File as FileIcon, Paperclip, X } from 'lucide-react';
import { type ComponentProps, type DragEvent, type ReactElement, useRef, useState } from 'react';
import { useCommands } from '../../state/commands';
import { useTeam } from '../../state/team';
import { IconButton } from '../../ui/button';
import './uploads.css';
import { addFiles, removeFiles, useUploads } from './uploads';

/** The props that let a pane take dropped files. The window around it then hears nothing of them. */
export function useFileDrop(): ComponentProps<'section'> & { 'data-takes-files': boolean } {
  const [over, setOver] = useState(false);
  function claim(event: DragEvent): boolean {
    if (!event.dataTransfer.types.includes('Files')) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }
  return {
    'data-takes-files': over,
    onDragOver: (event) => setOver(claim(event)),
    onDragLeave: () => setOver(false),
    onDrop(event) {
      setOver(false);
      if (claim(event)) addFiles([...event.dataTransfer.files]);
    },
  };
}

export function AttachButton(): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  const choose = (): void => picker.current?.click();
  useCommands([
    {
      id: 'chat.attach',
      label: 'Attach files…',
      group: 'Chat',
      Icon: Paperclip,
      words: 'upload',
      run: choose,
    },
  ]);
  return (
    <>
      <IconButton label="Attach files" Icon={Paperclip} onClick={choose} />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          addFiles([...(target.files ?? [])]);
          target.value = '';
        }}
      />
    </>
  );
}

export function UploadList(): ReactElement | null {
  const files = useUploads((store) => store.files);
  const hasSkills = useTeam(({ team }) => team.agents.some(({ skills }) => skills?.length));
  if (files.length === 0) return null;
  const needsSkill = files.some(({ size, type }) => size > MAX.quotedFileBytes || /^image\/|pdf/.test(type));
  return (
    <div className="uploads">
      <ul aria-label="Files to send">
        {files.map((file, at) => (
          <li key={at} className="row">
            <FileIcon />
            <span className="clip">{file.name}</span>
            <IconButton label={`Remove ${file.name}`} Icon={X} onClick={() => removeFiles([file])} />
          </li>
        ))}
      </ul>
      {needsSkill && !hasSkills && (
        <p className="field-note">
          Only short texts are quoted. To read other files, an agent needs a skill such as read_document.
        </p>
      )}
    </div>
  );
}
