import { Paperclip, X } from 'lucide-react';
import { type ReactElement, useRef, useState } from 'react';
import { MAX } from '@protocol/limits';
import { useLoaded } from '../../../bridge/use-call';
import { type UnsentFile, removeFiles } from '../../../entities/chat/unsent-files';
import { useTeam } from '../../../entities/team/store';
import { useCommands } from '../../../entities/window/commands';
import { IconButton } from '../../../ui/controls/button';
import { FileInput } from '../../../ui/controls/files';
import { Sheet } from '../../../ui/overlays/sheet';
import { Pending } from '../../../ui/states';
import { Thumbnail, isPicture } from '../attachments/thumbnail';
import { Content } from '../attachments/viewer';
import { addFiles, readUpload, useUploads } from './uploads';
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

function UploadViewer({ file, onClose }: { file: UnsentFile; onClose: () => void }): ReactElement {
  const { value: base64, problem } = useLoaded(file.name, () => readUpload(file));
  return (
    <Sheet title={file.name} onClose={onClose}>
      <div className="pane-body attachment-view stack">
        {base64 === undefined ? (
          <Pending problem={problem} />
        ) : (
          <Content file={{ path: file.name, media_type: file.type, base64 }} />
        )}
      </div>
    </Sheet>
  );
}

export function UploadList(): ReactElement | null {
  const files = useUploads();
  const [viewed, setViewed] = useState<UnsentFile>();
  const hasSkills = useTeam(({ team }) => team.agents.some(({ skills }) => skills?.length));
  if (files.length === 0) return null;
  const needsSkill = files.some(({ size, type }) => size > MAX.quotedFileBytes || /^image\/|pdf/.test(type));
  return (
    <div className="uploads">
      <ul aria-label="Files to send">
        {files.map((file, at) => (
          <li key={at} className="row inset">
            <button type="button" className="row" onClick={() => setViewed(file)}>
              <Thumbnail picture={isPicture(file.name) ? file.bytes : undefined} />
              <span className="clip">{file.name}</span>
            </button>
            <IconButton label={`Remove ${file.name}`} Icon={X} onClick={() => removeFiles([file])} />
          </li>
        ))}
      </ul>
      {viewed && <UploadViewer file={viewed} onClose={() => setViewed(undefined)} />}
      {needsSkill && !hasSkills && (
        <p className="field-note">
          Only short texts are quoted. To read other files, an agent needs a skill such as read_document.
        </p>
      )}
    </div>
  );
}
