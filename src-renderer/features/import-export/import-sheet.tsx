import { FileUp, FolderOpen, Import } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import { toProblem } from '@domain/problem';
import type { Problem } from '@protocol/problem';
import { type ImportPreview, type ImportSource, SOURCE_NAMES } from '@protocol/team/exchange';
import { api, desktop } from '../../bridge/api';
import { openTeam } from '../../entities/navigation/open-team';
import { closeDialog, showDialog, useIsDialogOpen } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { Choices } from '../../ui/controls/choices';
import { FileButton, FileInput } from '../../ui/controls/files';
import { Sheet } from '../../ui/overlays/sheet';
import { Callout, Empty, Loading } from '../../ui/states';
import { counted } from '../../ui/text/format';
import type { Draw } from './export-sheet';
import { sourceOf, svgAddress } from './files';
import { Notes } from './notes';

interface ImportStore {
  /** What is being read. */
  pending?: Promise<ImportSource>;
  found?: { source: ImportSource; teams: ImportPreview[] };
  problem?: Problem;
}

const useImport = create<ImportStore>(() => ({}));

const show = (state: ImportStore): void => useImport.setState(state, true);

function close(): void {
  closeDialog();
  show({});
}

export async function previewImport(pending: Promise<ImportSource>): Promise<void> {
  show({ pending });
  showDialog('import');
  const next = await pending
    .then(async (source) => ({ found: { source, teams: await api.call('exchange.preview', { source }) } }))
    .catch((error: unknown) => ({ problem: toProblem(error) }));
  if (useImport.getState().pending === pending) show(next);
}

/** Previews the bundles that the system opens. Each waits until the import before it is over. */
export function useOpenedBundles(): void {
  const isShown = useIsDialogOpen('import');
  const isFree = useImport(({ pending, found, problem }) => !isShown || !(pending ?? found ?? problem));
  useEffect(() => {
    const shell = desktop;
    if (!shell || !isFree) return undefined;
    let taking = false;
    const take = async (): Promise<void> => {
      if (taking) return;
      taking = true;
      const path = await shell.takeBundle();
      if (path) await previewImport(Promise.resolve({ paths: [path] }));
      else taking = false;
    };
    void take();
    return shell.onBundle(() => void take());
  }, [isFree]);
}

function Chooser({ problem }: { problem?: Problem }): ReactElement {
  const folder = useRef<HTMLInputElement>(null);
  async function chooseFolder(): Promise<void> {
    if (!desktop) return folder.current?.click();
    const path = await desktop.chooseFolder();
    if (path) await previewImport(Promise.resolve({ paths: [path] }));
  }
  const take = (chosen: File[]): Promise<void> => previewImport(sourceOf(chosen));
  return (
    <div className="pane-body">
      <Empty
        Icon={Import}
        title="Drop a folder or a file here"
        text="A CrewAI project, an AutoGen Studio team or gallery, Hermes-style agent folders, or a Muster file or bundle. No code in it is run."
      >
        {problem && <Callout {...problem} />}
        <div className="row">
          <Button look="primary" Icon={FolderOpen} onClick={() => void chooseFolder()}>
            Choose a folder…
          </Button>
          <FileButton Icon={FileUp} multiple accept=".yaml,.yml,.json,.jsonc,.muster,.zip,.py" onFiles={take}>
            Choose files…
          </FileButton>
        </div>
      </Empty>
      <FileInput ref={folder} {...{ webkitdirectory: '' }} onFiles={take} />
    </div>
  );
}

function Preview({ source, teams, draw }: NonNullable<ImportStore['found']> & { draw: Draw }): ReactElement {
  const [index, setIndex] = useState(0);
  const [busy, setBusy] = useState(false);
  const { team, notes, skill_files, other_files } = teams[index]!;
  const [picture, setPicture] = useState<string>();
  useEffect(() => void draw(team).then((svg) => setPicture(svgAddress(svg))), [draw, team]);

  async function adopt(): Promise<void> {
    setBusy(true);
    try {
      await openTeam((await api.call('exchange.import', { source, index })).path);
      close();
    } catch (error) {
      show({ problem: toProblem(error) });
    }
  }
  return (
    <Choices
      label="Teams found"
      choices={teams.map((one, at) => ({
        id: String(at),
        title: one.team.name,
        detail: `${SOURCE_NAMES[one.source]} · ${counted(one.team.agents.length, 'agent')}`,
      }))}
      value={String(index)}
      onChange={(id) => setIndex(Number(id))}
      footer={
        <>
          <span className="faint grow">It becomes a new team, which starts nothing until you trust it.</span>
          <Button onClick={() => show({})}>Back</Button>
          <Button look="primary" disabled={busy} onClick={() => void adopt()}>
            Import
          </Button>
        </>
      }
    >
      <img className="team-picture" alt={`The agents of ${team.name}`} src={picture} />
      <Notes title="Asked for at each run" notes={Object.keys(team.inputs ?? {})} />
      <Notes title="Skill files that come along" notes={skill_files} />
      <Notes title="Checks and inner teams that come along" notes={other_files} />
      <Notes title="Left out or changed" notes={notes} />
      {notes.length === 0 && <p className="faint">Everything is carried over.</p>}
    </Choices>
  );
}

export function ImportSheet({ draw }: { draw: Draw }): ReactElement {
  const { pending, found, problem } = useImport();
  return (
    <Sheet wide={found !== undefined} title="Import a team" onClose={close}>
      {pending ? <Loading /> : found ? <Preview {...found} draw={draw} /> : <Chooser problem={problem} />}
    </Sheet>
  );
}
