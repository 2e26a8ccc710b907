import { FolderOpen } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { toProblem } from '@domain/problem';
import type { Problem } from '@protocol/problem';
import { desktop } from '../../bridge/api';
import { showDialog, useSelection } from '../../state/selection';
import { openAskTeam } from '../../state/starter';
import { IconButton } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { TextField } from '../../ui/fields';
import { Callout } from '../../ui/states';

export function AskFolderDialog(): ReactElement | null {
  const open = useSelection(({ dialog }) => dialog === 'ask-folder');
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
      onClose={() => showDialog(null)}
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
