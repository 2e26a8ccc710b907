// Which team must be trusted before the open one can run: that one, or a team that it uses as a node.
import { create } from 'zustand';
import type { TeamDocument } from '@protocol/api';
import { api } from '../../bridge/api';
import { showDialog } from '../window/dialogs';
import { useTeam } from './store';

/** The inner team that the user is asked about. */
export const useUntrusted = create<{ inner?: TeamDocument }>(() => ({}));

async function firstUntrusted(outer: TeamDocument): Promise<TeamDocument | undefined> {
  const found = new Map([[outer.path, outer]]);
  for (const { path, team, trusted } of found.values()) {
    if (!trusted) return found.get(path);
    for (const node of team.agents.flatMap((agent) => agent.team ?? [])) {
      const { document } =
        (await api.call('subteam.read', { team_path: path, team: node }).catch(() => undefined)) ?? {};
      if (document && !found.has(document.path)) found.set(document.path, document);
    }
  }
  return undefined;
}

/** Says whether there was a team to ask about. */
export async function askForTrust(): Promise<boolean> {
  const { file } = useTeam.getState();
  const untrusted = file && (await firstUntrusted(file));
  if (untrusted === file) showDialog('trust');
  else if (untrusted) useUntrusted.setState({ inner: untrusted });
  return Boolean(untrusted);
}
