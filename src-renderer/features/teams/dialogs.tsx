import { FolderOpen } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { toProblem } from '@domain/problem';
import type { Problem } from '@protocol/problem';
import { desktop } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { openAskTeam } from '../../entities/navigation/open-team';
import { useTeam } from '../../entities/team/store';
import { closeDialog, showDialog, useIsDialogOpen } from '../../entities/window/dialogs';
import { IconButton } from '../../ui/controls/button';
import { CheckField, TextField } from '../../ui/controls/fields';
import { Dialog } from '../../ui/overlays/dialog';
import { orToast } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';
import { removeTeam, renameTeam } from './actions';

interface RemoveProps {
  path: string;
  name: string;
  onClose: () => void;
}

export function RemoveDialog({ path, name, onClose }: RemoveProps): ReactElement {
  const users = useCall('team.list', {}).value?.find((team) => team.path === path)?.needed_by;
  return (
    <Dialog
      title={`Remove ${name}?`}
      description="A team in Muster's data folder moves to the trash folder there. A file that lies elsewhere stays where it is."
      action={{ label: 'Remove', danger: true, run: () => void orToast(removeTeam(path)) }}
      onClose={onClose}
    >
      {users && (
        <Callout
          tone="amber"
          message={`${users.join(', ')} would lose a node, and no longer run.`}
          hint="The node stands for this team, or for one that came with it."
        />
      )}
    </Dialog>
  );
}

export function RenameDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [name, setName] = useState<string | undefined>(useTeam.getState().team.name);
  const file = useTeam((store) => store.file);
  const [fileToo, setFileToo] = useState(false);
  return (
    <Dialog
      title="Rename team"
      description={`Its file is ${file?.path.split(/[/\\]/).at(-1)}.`}
      action={{ label: 'Rename', disabled: !name, run: () => name && renameTeam(name, fileToo) }}
      onClose={onClose}
    >
      <TextField label="Name" value={name} onChange={setName} />
      {file?.is_own_file && (
        <CheckField
          label="Rename its file too"
          note="Its chats, checks and memory go with it. A script that names the file must be changed."
          checked={fileToo}
          onChange={setFileToo}
        />
      )}
    </Dialog>
  );
}

export function AskFolderDialog(): ReactElement | null {
  const open = useIsDialogOpen('ask-folder');
  const [folder, setFolder] = useState<string>();
  const [problem, setProblem] = useState<Problem>();
  if (!open) return null;

  /** A folder that cannot be used brings the dialog back, with the path as it was typed. */
  function run(): void {
    setProblem(undefined);
    openAskTeam(folder ?? '').catch((error: unknown) => {
      setProblem(toProblem(error));
      showDialog('ask-folder');
    });
  }
  const browse = async (): Promise<void> => setFolder((await desktop?.chooseFolder()) ?? folder);
  return (
    <Dialog
      title="Ask a folder"
      description="A team with no model answers with passages from the folder’s documents. It only reads, and nothing leaves this computer."
      action={{ label: 'Open', run }}
      onClose={closeDialog}
    >
      <TextField
        label="Folder"
        placeholder="~/Documents/notes"
        note="Markdown, text, CSV, HTML, PDF and DOCX, in subfolders too."
        value={folder}
        onChange={setFolder}
      >
        {desktop && <IconButton label="Choose a folder" Icon={FolderOpen} onClick={() => void browse()} />}
      </TextField>
      {problem && <Callout {...problem} />}
    </Dialog>
  );
}
