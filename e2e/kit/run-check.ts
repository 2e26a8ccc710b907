import { expect } from 'vitest';
import { ProblemError } from '../../src-main/domain/problem';
import type { Api } from '../../src-main/protocol/api';

interface Order {
  team_path: string;
  id: string;
  offline?: boolean;
  model?: string;
  allow?: string[];
}

/** Runs one check once, as the window does. Gives its first trial, and nothing if it was stopped before that. */
export async function runCheck(api: Api, { team_path, id, offline, model, allow }: Order) {
  const columns = [{ offline, model }];
  const order = { team_path, ids: [id], columns, times: 1, allow };
  const [score_id] = (await api.call('check.start', order)).score_ids;
  await expect.poll(() => api.call('check.results', { team_path })).toMatchObject({ running: false });
  const { checks, trials } = await api.call('check.score', { score_id });
  if (checks[0].problem) throw new ProblemError(checks[0].problem);
  return trials[0];
}
