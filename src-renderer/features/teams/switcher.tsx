import {
  ChevronsUpDown,
  FileExclamationPoint,
  FolderOpen,
  FolderSearch,
  Pencil,
  Plus,
  Trash,
  Users,
} from 'lucide-react';
import { type ReactElement, useRef, useState } from 'react';
import { useCall } from '../../bridge/use-call';
import { createTeam, openTeam } from '../../entities/navigation/open-team';
import { aboutTeam } from '../../entities/navigation/team-names';
import { useTeam } from '../../entities/team/store';
import { CommandItem } from '../../entities/window/command-button';
import { useCommands } from '../../entities/window/commands';
import { showDialog } from '../../entities/window/dialogs';
import { leaveHome } from '../../entities/window/selection';
import { Button } from '../../ui/controls/button';
import { FileInput } from '../../ui/controls/files';
import { Menu, MenuItem, MenuLine, MenuNote } from '../../ui/overlays/menu';
import { openTeamFile } from './actions';
import { AskFolderDialog, RemoveDialog, RenameDialog } from './dialogs';
import './teams.css';

function TeamItems({ openPath }: { openPath?: string }): ReactElement {
  const { value: teams, problem } = useCall('team.list', {});
  return (
    <>
      <MenuNote>{problem?.message ?? 'Teams'}</MenuNote>
      {teams?.map((team) => (
        <MenuItem
          key={team.path}
          icon={team.problem ? <FileExclamationPoint /> : <Users />}
          label={team.name}
          detail={aboutTeam(team, teams)}
          current={team.path === openPath}
          onSelect={() => (team.path === openPath ? leaveHome() : openTeam(team.path))}
        />
      ))}
    </>
  );
}

export function TeamSwitcher(): ReactElement {
  const { file, team, unopened } = useTeam();
  const path = file?.path ?? unopened?.path;
  const name = file ? team.name : (path?.split(/[/\\]/).at(-1) ?? 'Teams');
  const picker = useRef<HTMLInputElement>(null);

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
  ]);

  return (
    <>
      <Menu
        trigger={
          <Button look="quiet" className="switcher" aria-label={`Team: ${name}`}>
            <span className="clip">{name}</span>
            <ChevronsUpDown className="faint" />
          </Button>
        }
      >
        <TeamItems openPath={path} />
        <MenuLine />
        <CommandItem id="team.new" />
        <CommandItem id="team.templates" />
        <CommandItem id="team.describe" />
        <CommandItem id="team.open" />
        <CommandItem id="import.team" />
        <CommandItem id="import.run" />
        <CommandItem id="team.attach" />
        <CommandItem id="ask-docs" detail="No model" />
        <CommandItem id="team.ask-folder" detail="No model" />
        <MenuLine />
        <CommandItem id="team.rename" label="Rename…" />
        <CommandItem id="export.team" label="Export…" />
        <CommandItem id="team.triggers" />
        <CommandItem id="team.versions" />
        <CommandItem id="team.remove" label="Remove…" />
      </Menu>
      <FileInput ref={picker} accept=".yaml,.yml,.json" onFiles={([chosen]) => openTeamFile(chosen)} />
      <AskFolderDialog />
      {dialog === 'rename' && <RenameDialog onClose={close} />}
      {dialog === 'remove' && path && <RemoveDialog path={path} name={name} onClose={close} />}
    </>
  );
}
