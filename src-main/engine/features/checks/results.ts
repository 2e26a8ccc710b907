// Stored scores, as the views show them.
import { resultOf } from '../../../domain/problem';
import { intervalOf } from '../../../domain/scores/statistics';
import type { StoredScore } from '../../../journal/features/scores';
import type { CheckEntry, CheckResult, Trial } from '../../../protocol/team/checks';
import type { Score } from '../../../protocol/views/scores';
import { listChecks } from '../../../team-files/checks';
import { casesOf, fingerprintOf } from './cases';
import type { Parts } from './parts';
import { versionOf } from './version';

export const LISTED_SCORES = 200;

export function viewOfScore({ store }: Parts, stored: StoredScore): Score {
  const { score_id, at, version, offline, model, ended, isOwned } = stored;
  const totals = store.scores.totals(score_id);
  const checks = stored.checks.map(({ fingerprint: _fingerprint, ...check }) => check);
  return {
    score_id,
    at,
    version,
    offline,
    model,
    state: ended ?? (isOwned ? 'running' : 'interrupted'),
    ...totals,
    planned: checks.reduce((sum, { planned }) => sum + planned, 0),
    interval: intervalOf(totals.passed, totals.total),
    checks,
  };
}

/** A table that cannot be read is its check's problem. */
export async function checksWithRows(parts: Parts, teamPath: string): Promise<CheckEntry[]> {
  const withRows = async (entry: CheckEntry): Promise<CheckEntry> => {
    if (!entry.check?.cases) return entry;
    const cases = await resultOf(() => casesOf(parts, entry));
    return cases.ok ? { ...entry, rows: cases.value.length } : { ...entry, problem: cases.problem };
  };
  return Promise.all((await listChecks(teamPath)).map(withRows));
}

/** The latest result of each check, offline and on each model, in the order of their first runs. */
export async function latestResults(parts: Parts, teamPath: string): Promise<CheckResult[]> {
  const { teams, store } = parts;
  const document = await teams.read(teamPath);
  const unfolded = await teams.unfold(document).catch(() => ({ team: document.team }));
  const version = await versionOf(parts, { document, ...unfolded });
  const fingerprints = new Map<string, string>();
  for (const entry of await listChecks(document.path))
    fingerprints.set(entry.id, await casesOf(parts, entry).then(fingerprintOf, () => ''));

  const cells = new Map<string, [StoredScore, StoredScore['checks'][number]]>();
  const trials = new Map<number, Trial[]>();
  const trialsOf = ({ score_id }: StoredScore, id: string): Trial[] => {
    if (!trials.has(score_id)) trials.set(score_id, store.scores.trials(score_id));
    return trials.get(score_id)!.filter((trial) => trial.case.check_id === id);
  };
  for (const score of store.scores.of(document.path, LISTED_SCORES).toReversed()) {
    for (const check of score.checks) {
      const wasNotReached = score.ended === 'stopped' && trialsOf(score, check.id).length === 0;
      if (!wasNotReached)
        cells.set(JSON.stringify([check.id, score.offline ?? false, score.model]), [score, check]);
    }
  }
  return [...cells.values()].map(([score, { id, planned, problem, fingerprint }]) => ({
    id,
    offline: score.offline,
    model: score.model,
    planned,
    problem,
    trials: trialsOf(score, id),
    is_current: score.version === version && fingerprint === fingerprints.get(id),
  }));
}
