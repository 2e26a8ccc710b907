import { FolderSearch } from 'lucide-react';
import type { ReactElement } from 'react';
import type { TeamDocument } from '@protocol/api';
import { api } from '../../bridge/api';
import { useChat } from '../../entities/chat/store';
import { editTeam, syncTeam, useTeam } from '../../entities/team/store';
import { Button } from '../../ui/controls/button';
import { Callout } from '../../ui/states';

/** A path that was relative to the team's file stays so, and the team can still move with its folder. */
function asWritten(meant: string, { path, team }: TeamDocument): string {
  const folder = path.replace(/[^/\\]*$/, '');
  const isRelative = !/^([/\\~]|[a-z]:)/i.test(team.workspace?.trim() ?? '') && meant.startsWith(folder);
  return isRelative ? `./${meant.slice(folder.length).replaceAll('\\', '/')}` : meant;
}

/** Asks what was meant by a workspace that does not exist. No run starts until that is settled. */
export function WorkspaceBanner(): ReactElement | null {
  const file = useTeam((store) => store.file);
  const missing = file?.missing_workspace;
  if (!file?.trusted || !missing || missing.is_made) return null;
  const { meant } = missing;

  async function settle(how: () => unknown): Promise<void> {
    await how();
    await syncTeam();
    if (useChat.getState().problem?.code === 'workspace_missing') useChat.setState({ problem: null });
  }
  const make = (): unknown => api.call('team.make_workspace', { path: file.path, workspace: file.workspace });
  const correct = (): void => editTeam((team) => ({ ...team, workspace: asWritten(meant!, file) }));
  return (
    <Callout
      banner
      tone="amber"
      Icon={FolderSearch}
      message={`The workspace ${file.workspace} does not exist. ${meant ? `Did you mean ${meant}?` : 'Make it?'}`}
      hint="Its path is under Files, in the Team tab."
    >
      {meant && (
        <Button look="primary" onClick={() => settle(correct)}>
          Use that folder
        </Button>
      )}
      <Button onClick={() => settle(make)}>Make an empty folder</Button>
    </Callout>
  );
}
