import type { RegistryEntry } from '@protocol/registry';
import { type Answer, useCall } from '../bridge/use-call';
import { useTeamPath } from './team';

export function useRegistry(): Answer<RegistryEntry[]> {
  const team_path = useTeamPath();
  return useCall(
    'registry.list',
    { team_path },
    (notice) => notice.type === 'registry' && notice.team_path === team_path,
  );
}
