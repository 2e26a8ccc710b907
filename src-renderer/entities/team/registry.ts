import type { RegistryEntry } from '@protocol/frames/registry';
import { type Answer, useCall } from '../../bridge/use-call';
import { useTeamPath } from './store';

/** An agent's load changes with every task, which in a busy run is far more often than anyone can read it. */
const REST_MS = 400;

export function useRegistry(): Answer<RegistryEntry[]> {
  const team_path = useTeamPath();
  return useCall(
    'registry.list',
    { team_path },
    (notice) => notice.type === 'registry' && notice.team_path === team_path,
    REST_MS,
  );
}
