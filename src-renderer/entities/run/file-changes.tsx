// A list of changed files, each of which opens to its diff.
import { ChevronRight, FileDiff, FileMinus, FilePlus, type LucideIcon } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { FileChange } from '@protocol/views/changes';
import { useCall } from '../../bridge/use-call';
import { Button } from '../../ui/controls/button';
import { type Tone, toned } from '../../ui/looks/tone';
import { Pending } from '../../ui/states';
import { Verbatim } from '../../ui/text/verbatim';
import { revealed } from '../../ui/text/verbatim-text';
import './file-changes.css';

const FILES = { first: 8, more: 200 };

export const CHANGE_LOOKS: Record<FileChange['change'], { Icon: LucideIcon; tone: Tone; label: string }> = {
  added: { Icon: FilePlus, tone: 'green', label: 'Added' },
  modified: { Icon: FileDiff, tone: 'amber', label: 'Modified' },
  deleted: { Icon: FileMinus, tone: 'red', label: 'Deleted' },
};

export function Diff({
  file: { path, before, after },
  opened,
}: {
  file: FileChange;
  opened?: boolean;
}): ReactElement {
  const { value, problem } = useCall('changes.diff', { path, before, after });
  if (!value) return <Pending problem={problem} />;
  // The row has the file's name already.
  const hunks = value.text?.slice(value.text.search(/^@@/m));
  return (
    <>
      {value.note && <p className="faint">{value.note}</p>}
      {hunks && <Verbatim label={`Changes to ${path}`} text={hunks} format="diff" opened={opened} />}
    </>
  );
}

interface RowLook {
  /** In place of "Added", "Modified" or "Deleted". */
  label?: string;
  note?: string;
  muted?: boolean;
  action?: ReactNode;
}

function Row({
  file,
  opened,
  label,
  note,
  muted,
  action,
}: RowLook & { file: FileChange; opened: boolean }): ReactElement {
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? opened;
  const { Icon, tone, label: usual } = CHANGE_LOOKS[file.change];
  const path = revealed(file.path);
  return (
    <li data-muted={muted}>
      <div className="row">
        <Button
          look="quiet"
          className="file-row grow"
          aria-expanded={open}
          title={path}
          onClick={() => setOpen(!open)}
        >
          <ChevronRight className="chevron" />
          <Icon className="file-sign" style={toned(tone)} />
          <span className="clip file-path">{path}</span>
          <span className="faint">{label ?? usual}</span>
        </Button>
        {action}
      </div>
      {note && <p className="file-note">{note}</p>}
      {open && (
        <div className="file-diff stack">
          <Diff file={file} />
        </div>
      )}
    </li>
  );
}

interface FileChangesProps<File> {
  label: string;
  files: File[];
  /** The diffs show from the start. */
  opened?: boolean;
  lookOf?: (file: File) => RowLook;
}

export function FileChanges<File extends FileChange>({
  label,
  files,
  opened = false,
  lookOf,
}: FileChangesProps<File>): ReactElement {
  const [shown, setShown] = useState(FILES.first);
  return (
    <ul className="file-changes" aria-label={label}>
      {files.slice(0, shown).map((file) => (
        <Row key={`${file.folder}\0${file.path}`} file={file} opened={opened} {...lookOf?.(file)} />
      ))}
      {files.length > shown && (
        <li>
          <Button look="quiet" onClick={() => setShown(shown + FILES.more)}>
            {(files.length - shown).toLocaleString('en')} more
          </Button>
        </li>
      )}
    </ul>
  );
}
