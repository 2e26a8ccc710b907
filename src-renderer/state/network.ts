// The open team's listener and keys, and the dialogs about them.
import { create } from 'zustand';
import type { Invited, KeyInfo, NetworkStatus } from '@protocol/views/network';
import { api } from '../bridge/api';
import { useCall } from '../bridge/use-call';
import { teamPath, useTeamPath } from './team';
import { attempt } from './toasts';

type NetworkDialog =
  /** With an id, for an agent that the team has already. */
  | { type: 'invite'; agentId?: string }
  | { type: 'invited'; invited: Invited }
  | { type: 'attach' }
  | { type: 'keys' };

export const useNetworkDialog = create<{ open: NetworkDialog | null }>(() => ({ open: null }));

export function showNetworkDialog(open: NetworkDialog | null): void {
  useNetworkDialog.setState({ open });
}

export function useNetwork(): NetworkStatus | undefined {
  const team_path = useTeamPath();
  const { value } = useCall(
    'network.status',
    { team_path },
    (notice) => notice.type === 'network' && notice.team_path === team_path,
  );
  return value ?? undefined;
}

export function revokeKey(agent_id: string): void {
  void attempt(api.call('network.revoke', { team_path: teamPath(), agent_id }));
}

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
export const moment = (at: number): string => MOMENT.format(at);

export function describeKey({ state, at }: KeyInfo): string {
  const words = {
    invited: 'Invited until',
    expired: 'Its invitation ran out on',
    joined: 'Joined on',
  };
  return `${words[state]} ${moment(at)}`;
}
