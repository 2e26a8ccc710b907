import {
  Activity,
  BookOpen,
  ChevronsUpDown,
  Download,
  FileExclamationPoint,
  FolderOpen,
  FolderSearch,
  History,
  Import,
  LayoutTemplate,
  Pencil,
  Plus,
  RadioTower,
  Trash,
  Users,
  WandSparkles,
} from 'lucide-react';
import { type ReactElement, type Ref, useRef, useState } from 'react';
import { useCall } from '../../bridge/use-call';
import { useCommands } from '../../state/commands';
import { showNetworkDialog } from '../../state/network';
import { showDialog } from '../../state/selection';
import { showStart } from '../../state/start';
import { openAskTeam } from '../../state/starter';
import { editTeam, useTeam } from '../../state/team';
import { createTeam, openTeam, openTeamFile } from '../../state/teams';
import { attempt } from '../../state/toasts';
import { openTraceFile } from '../../state/trace-files';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { TextField } from '../../ui/fields';
import { counted } from '../../ui/format';
import { Menu, MenuItem, MenuLine, MenuNote } from '../../ui/menu';
import { AskFolderDialog } from './ask-folder';
import { RemoveDialog } from './remove';
import './teams.css';

function TeamItems({ openPath }: { openPath?: string }): ReactElement {
  const { value: teams, problem } = useCall('team.list', {});
  return (
    <>
      <MenuNote>{problem?.message ?? 'Teams'}</MenuNote>
      {teams?.map(({ path, name, agent_count, problem: broken }) => (
        <MenuItem
          key={path}
          icon={broken ? <FileExclamationPoint /> : <Users />}
          label={name}
          detail={broken ? 'Cannot be opened' : counted(agent_count, 'agent')}
          current={path === openPath}
          onSelect={() => void (path !== openPath && attempt(openTeam(path)))}
        />
      ))}
    </>
  );
}

function RenameDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [name, setName] = useState<string | undefined>(useTeam.getState().team.name);
  const run = (): void => editTeam((team) => ({ ...team, name: name ?? team.name }));
  return (
    <Dialog
      title="Rename team"
      description="Its file keeps its name."
      action={{ label: 'Rename', run }}
      onClose={onClose}
    >
      <TextField label="Name" value={name} onChange={setName} />
    </Dialog>
  );
}

interface FilePickerProps {
  ref: Ref<HTMLInputElement>;
  accept: string;
  open: (file: File) => Promise<void>;
}

function FilePicker({ open, ...rest }: FilePickerProps): ReactElement {
  return (
    <input
      {...rest}
      type="file"
      hidden
      onChange={({ target }) => {
        const chosen = target.files?.[0];
        target.value = '';
        if (chosen) void attempt(open(chosen));
      }}
    />
  );
}

export function TeamSwitcher(): ReactElement {
  const { file, team, unopened } = useTeam();
  const path = file?.path ?? unopened?.path;
  const name = file ? team.name : (path?.split(/[/\\]/).at(-1) ?? 'Teams');
  const picker = useRef<HTMLInputElement>(null);
  const tracePicker = useRef<HTMLInputElement>(null);
  const [dialog, setDialog] = useState<'rename' | 'remove'>();
  const close = (): void => setDialog(undefined);
  useCommands([
    { id: 'team.new', label: 'New team', group: 'Team', Icon: Plus, keys: ['Mod+N'], run: createTeam },
    {
      id: 'team.open',
      label: 'Open a team file…',
      group: 'Team',
      Icon: FolderOpen,
      keys: ['Mod+O'],
      run: () => picker.current?.click(),
    },
    {
      id: 'team.ask-folder',
      label: 'Ask a folder…',
      group: 'Team',
      Icon: FolderSearch,
      run: () => showDialog('ask-folder'),
    },
    {
      id: 'team.rename',
      label: 'Rename the team…',
      group: 'Team',
      Icon: Pencil,
      disabled: !file,
      run: () => setDialog('rename'),
    },
    {
      id: 'team.remove',
      label: 'Remove the team…',
      group: 'Team',
      Icon: Trash,
      words: 'delete',
      disabled: !path,
      run: () => setDialog('remove'),
    },
    {
      id: 'import.run',
      label: 'Import a run…',
      group: 'Import',
      Icon: Activity,
      words: 'trace',
      run: () => tracePicker.current?.click(),
    },
  ]);

  return (
    <>
      <Menu
        trigger={
          <Button look="quiet" className="switcher" aria-label={`Team: ${name}`}>
            <span className="clip">{name}</span>
            <ChevronsUpDown />
          </Button>
        }
      >
        <TeamItems openPath={path} />
        <MenuLine />
        <MenuItem icon={<Plus />} label="New team" onSelect={() => void attempt(createTeam())} />
        <MenuItem icon={<LayoutTemplate />} label="Templates…" onSelect={() => showStart('templates')} />
        <MenuItem
          icon={<WandSparkles />}
          label="Describe your team…"
          onSelect={() => showStart('describe')}
        />
        <MenuItem icon={<FolderOpen />} label="Open a team file…" onSelect={() => picker.current?.click()} />
        <MenuItem icon={<Import />} label="Import a team…" onSelect={() => showDialog('import')} />
        <MenuItem icon={<Activity />} label="Import a run…" onSelect={() => tracePicker.current?.click()} />
        <MenuItem
          icon={<RadioTower />}
          label="Attach to a registry…"
          onSelect={() => showNetworkDialog({ type: 'attach' })}
        />
        <MenuItem
          icon={<BookOpen />}
          label="Ask the docs"
          detail="No model"
          onSelect={() => void attempt(openAskTeam())}
        />
        <MenuItem
          icon={<FolderSearch />}
          label="Ask a folder…"
          detail="No model"
          onSelect={() => showDialog('ask-folder')}
        />
        <MenuLine />
        <MenuItem icon={<Pencil />} label="Rename…" disabled={!file} onSelect={() => setDialog('rename')} />
        <MenuItem
          icon={<Download />}
          label="Export…"
          disabled={!file}
          onSelect={() => showDialog('export')}
        />
        <MenuItem
          icon={<History />}
          label="Earlier versions…"
          disabled={!path}
          onSelect={() => showDialog('versions')}
        />
        <MenuItem icon={<Trash />} label="Remove…" disabled={!path} onSelect={() => setDialog('remove')} />
      </Menu>
      <FilePicker ref={picker} accept=".yaml,.yml,.json" open={openTeamFile} />
      <FilePicker ref={tracePicker} accept=".jsonl" open={openTraceFile} />
      <AskFolderDialog />
      {dialog === 'rename' && <RenameDialog onClose={close} />}
      {dialog === 'remove' && path && <RemoveDialog path={path} name={name} onClose={close} />}
    </>
  );
}
