// The open team's listener and keys.
import type { KeyInfo, NetworkStatus } from '@protocol/views/network';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { teamPath, useTeamPath } from './store';

export function useNetwork(): NetworkStatus | undefined {
  const team_path = useTeamPath();
  const { value } = useCall(
    'network.status',
    { team_path },
    (notice) => notice.type === 'network' && notice.team_path === team_path,
  );
  return value ?? undefined;
}

export const revokeKey = (agent_id: string): Promise<unknown> =>
  api.call('network.revoke', { team_path: teamPath(), agent_id });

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
