import { Activity, Download, Import } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { searcherOf } from '@domain/team/folder';
import { QUERY_TABLE } from '@protocol/team/skill';
import { takeDroppedFolder } from '../../entities/chat/dropped-folder';
import { useTeam, useTeamPath } from '../../entities/team/store';
import { useCommands } from '../../entities/window/commands';
import { closeDialog, showDialog, useDialogs } from '../../entities/window/dialogs';
import { FileInput } from '../../ui/controls/files';
import { isDialogOpen } from '../../ui/controls/keys';
import { orToast } from '../../ui/overlays/toasts';
import './import-export.css';
import { type Draw, ExportSheet } from './export-sheet';
import { sourceOf } from './files';
import { ImportSheet, previewImport, useOpenedBundles } from './import-sheet';
import { openTraceFile } from './trace-files';

/** Files that no part of the window took, such as the chat, and that fall on no other dialog. */
function isForImport({ dataTransfer, defaultPrevented }: DragEvent): boolean {
  const isCovered = isDialogOpen() && useDialogs.getState().main !== 'import';
  return !defaultPrevented && !isCovered && (dataTransfer?.types.includes('Files') ?? false);
}

/** To a team for documents, tables or code, a folder is something to work on, unless it falls on the import dialog. */
function worksOnFolders(): boolean {
  const { team } = useTeam.getState();
  const takesOne = team.agents.some(
    ({ skills, abilities }) => skills?.includes(QUERY_TABLE) || abilities?.includes('project'),
  );
  return !isDialogOpen() && (takesOne || searcherOf(team) !== undefined);
}

/** Says whether files are being held over the window. */
function useImportDrop(): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', listener: (event: DragEvent) => void): void =>
      window.addEventListener(type, listener, { signal: listening.signal });
    on('dragover', (event) => {
      setOver(isForImport(event));
      if (isForImport(event)) event.preventDefault();
    });
    on('dragleave', ({ relatedTarget }) => relatedTarget ?? setOver(false));
    on('drop', (event) => {
      setOver(false);
      if (!isForImport(event)) return;
      event.preventDefault();
      if (worksOnFolders() && event.dataTransfer && takeDroppedFolder(event.dataTransfer)) return;
      const files = [...(event.dataTransfer?.files ?? [])];
      const entries = [...(event.dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
      const [first] = files;
      if (first && /\.jsonl$/i.test(first.name)) void orToast(openTraceFile(first));
      else if (first) void previewImport(sourceOf(files, entries));
    });
    return () => listening.abort();
  }, []);
  return over;
}

/** Import and export, with their commands. `draw` makes a team's picture. */
export function ImportExport({ draw }: { draw: Draw }): ReactElement {
  const dialog = useDialogs((store) => store.main);
  const path = useTeamPath();
  const over = useImportDrop();
  const runPicker = useRef<HTMLInputElement>(null);
  useOpenedBundles();
  useCommands([
    {
      id: 'import.run',
      label: 'Import a run…',
      group: 'Import',
      Icon: Activity,
      words: 'trace',
      run: () => runPicker.current?.click(),
    },
    {
      id: 'import.team',
      label: 'Import a team…',
      group: 'Import',
      Icon: Import,
      words: 'crewai autogen hermes bundle',
      run: () => showDialog('import'),
    },
    {
      id: 'export.team',
      label: 'Export the team…',
      group: 'Export',
      Icon: Download,
      words: 'yaml json bundle hermes mermaid picture png svg schema share',
      disabled: !path,
      run: () => showDialog('export'),
    },
  ]);
  return (
    <>
      <FileInput ref={runPicker} accept=".jsonl" onFiles={([file]) => openTraceFile(file)} />
      {dialog === 'import' && <ImportSheet draw={draw} />}
      {dialog === 'export' && path && <ExportSheet draw={draw} onClose={closeDialog} />}
      {over && (
        <output className="import-drop row">
          <Import />{' '}
          {worksOnFolders() ? 'Drop a folder to work on it, or a file to import it' : 'Drop to import'}
        </output>
      )}
    </>
  );
}
