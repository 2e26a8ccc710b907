import { File as FileIcon, Paperclip, X } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import { MAX } from '@protocol/limits';
import { useTeam } from '../../../entities/team/store';
import { useCommands } from '../../../entities/window/commands';
import { IconButton } from '../../../ui/controls/button';
import { FileInput } from '../../../ui/controls/files';
import { addFiles, removeFiles, useUploads } from './uploads';
import '../uploads.css';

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
      <FileInput ref={picker} multiple onFiles={addFiles} />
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
