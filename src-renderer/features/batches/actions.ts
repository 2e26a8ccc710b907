import { fail } from '@domain/problem';
import type { Input } from '@protocol/api';
import { api } from '../../bridge/api';
import { goTo } from '../../entities/navigation/open-team';
import { requireSaved, useTeam } from '../../entities/team/store';
import { showTrace } from '../../entities/window/selection';

/** A batch can move on many times a second. */
export const REST_MS = 300;
export const TRIAL_ROWS = 3;

export const fileName = (path: string): string => path.replace(/.*[/\\]/, '');

export async function requireRunnable(): Promise<void> {
  await requireSaved();
  if (!useTeam.getState().file?.trusted)
    fail('team_untrusted', 'This team has not been trusted yet.', {
      hint: 'Close this, and review the team first.',
    });
}

export async function runBatch(order: Input<'batch.run'>): Promise<void> {
  await requireRunnable();
  await api.call('batch.run', order);
}

export async function showRun(run_id: string): Promise<void> {
  const { team_path, chat_id } = await api.call('run.get', { run_id });
  await goTo(team_path, chat_id);
  showTrace(run_id);
}
