import { Download, Import } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { useCommands } from '../../state/commands';
import { showDialog, useSelection } from '../../state/selection';
import { useTeamPath } from '../../state/team';
import { attempt } from '../../state/toasts';
import { openTraceFile } from '../../state/trace-files';
import { isDialogOpen } from '../../ui/keys';
import './exchange.css';
import { type Draw, ExportSheet } from './export-sheet';
import { sourceOf } from './files';
import { ImportSheet, previewImport, useOpenedBundles } from './import-sheet';

/** Files that no part of the window took, such as the chat, and that fall on no other dialog. */
function isForImport({ dataTransfer, defaultPrevented }: DragEvent): boolean {
  const isCovered = isDialogOpen() && useSelection.getState().dialog !== 'import';
  return !defaultPrevented && !isCovered && (dataTransfer?.types.includes('Files') ?? false);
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
      const files = [...(event.dataTransfer?.files ?? [])];
      const entries = [...(event.dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
      const [first] = files;
      if (first && /\.jsonl$/i.test(first.name)) void attempt(openTraceFile(first));
      else if (first) void previewImport(sourceOf(files, entries));
    });
    return () => listening.abort();
  }, []);
  return over;
}

const close = (): void => showDialog(null);

/** Import and export, with their commands. `draw` makes a team's picture. */
export function Exchange({ draw }: { draw: Draw }): ReactElement {
  const dialog = useSelection((store) => store.dialog);
  const path = useTeamPath();
  const over = useImportDrop();
  useOpenedBundles();
  useCommands([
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
      {dialog === 'import' && <ImportSheet draw={draw} />}
      {dialog === 'export' && path && <ExportSheet draw={draw} onClose={close} />}
      {over && (
        <output className="import-drop row">
          <Import /> Drop to import
        </output>
      )}
    </>
  );
}
