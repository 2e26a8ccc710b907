import { setTimeout as sleep } from 'node:timers/promises';
import { isListed, isSameVersion } from '../../../domain/files/versions';
import type { JournalReader } from '../../../journal/reader';
import type { ChangedFile, RunChanges, Undone } from '../../../protocol/views/changes';
import { Recorder } from '../../../workspace/versions/recorder';
import { type ChangeRow, stepsOf } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';
import { isNewSkippedFolder, listedChanges, netChanges, obstacleTo } from './net';
import { planApply } from './plan';
import { hadEffects, ownChanges, requireStart, standing, stepsWithChanges } from './record';

const WIND_DOWN = { ms: 5000, pollMs: 50 };
const MOST_TOLD = 20;

const NOT_KEPT = 'No versions of this run’s files are kept. It may be from an earlier Muster, or imported.';

/** Finishes the record of steps that were killed. Where the run is over, it waits for a step that is winding down. */
export async function settle(store: VersionStore, runId: string, isOver: boolean): Promise<void> {
  const unsettled = `SELECT DISTINCT folder FROM steps WHERE run_id = ?
    AND (open IS NOT NULL OR id IN (SELECT step FROM changes WHERE pending))`;
  for (const deadline = performance.now() + WIND_DOWN.ms; ; await sleep(WIND_DOWN.pollMs)) {
    const folders = store.all<{ folder: string }>(unsettled, runId);
    for (const { folder } of folders) await Recorder.exclusively(store, folder, runId, async () => {});
    if (folders.length === 0 || !isOver || performance.now() > deadline) return;
  }
}

function filesIn(store: VersionStore, rows: ChangeRow[]): ChangedFile[] {
  return listedChanges(rows).map((net) => {
    const [left] = netChanges(net.rows.filter(({ undone_by }) => undone_by === null));
    const { path, folder, change, before, after } = net;
    const obstacle = left && obstacleTo(store, left);
    return { path, folder, change, before, after, undone: !left, ...(obstacle && { obstacle }) };
  });
}

export async function listChanges(
  store: VersionStore,
  journal: JournalReader,
  runId: string,
): Promise<RunChanges> {
  const start = requireStart(journal, runId);
  const rows = ownChanges(store, runId);
  const isUnrecorded = stepsOf(store, runId).length === 0 && hadEffects(journal, runId);
  const changes: RunChanges = {
    files: filesIn(store, rows),
    steps: stepsWithChanges(rows).map(({ step: { agent_id, title }, rows: own }, at) => ({
      step: at + 1,
      agent_id,
      title,
      files: filesIn(store, own),
    })),
    not_kept: netChanges(rows)
      .filter(isNewSkippedFolder)
      .map(({ path }) => path),
    can_redo: standing(store, runId, 'undo').some(isListed),
    ...(isUnrecorded && { note: NOT_KEPT }),
  };
  if (!start.copied_from) return changes;
  const applied = standing(store, runId, 'apply');
  const there = new Map(applied.map(({ path, after }) => [path, after]));
  const can_apply = (await planApply(store, journal, runId)).some(
    ({ path, wanted, expected }) =>
      isListed({ before: expected[0] ?? null, after: wanted }) &&
      !(there.has(path) && isSameVersion(there.get(path), wanted)),
  );
  return {
    ...changes,
    copy: { folder: start.workspace, of: start.copied_from, can_apply, applied: applied.length > 0 },
  };
}

export function undoneIn(store: VersionStore, runIds: string[]): Undone[] {
  return runIds.flatMap((run_id) => {
    const undone = standing(store, run_id, 'undo').filter(isListed);
    const paths = [...new Set(undone.map(({ path }) => path))].sort();
    return paths.length > 0
      ? { run_id, paths: paths.slice(0, MOST_TOLD), more: Math.max(0, paths.length - MOST_TOLD) }
      : [];
  });
}
