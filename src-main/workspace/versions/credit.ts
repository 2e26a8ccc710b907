// Decides whose a change is that a scan has found. With no step open in the workspace, it is the user's.
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isSameVersion } from '../../domain/files/versions';
import { tryLock } from '../../disk/file-lock';
import { versionsFolder } from './layout';
import type { Credit, Finding } from './observe';
import { type Doubt, type StepRow, addChange, changesOf, extendStep, openSteps } from './steps';
import type { VersionStore } from './store';

/** An open step's process touches its lock file this often, which dates its death. */
export const PULSE_MS = 100;
/** A write this soon after the last pulse is the step's. Up to the second, it may be. */
const AFTER_PULSE_MS = { sure: 300, possible: 3000 };
/** A command waits this long for others in its workspace to end. */
export const TURN_MS = 5000;

export interface OpenStep extends StepRow {
  /** Its last pulse, if its process is gone. */
  diedAt?: number;
}

export const lockOfStep = (dataFolder: string, step: number): string =>
  join(versionsFolder(dataFolder), 'open', `${step}.lock`);

/** Oldest first. Call it exclusively, as a step takes its lock only after it has its row. */
export async function watchersOf(store: VersionStore, root: string): Promise<OpenStep[]> {
  const steps: OpenStep[] = openSteps(store, root);
  for (const step of steps) {
    const lock = lockOfStep(store.dataFolder, step.id);
    const pulse = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? step.at;
    const release = await tryLock(lock);
    if (release) step.diedAt = pulse;
    release?.();
  }
  return steps;
}

function choose(
  { path, at }: Finding,
  watchers: OpenStep[],
  isBusy: (step: OpenStep) => boolean,
): { step: OpenStep; doubt?: Doubt } | undefined {
  const names = (step: OpenStep): boolean =>
    step.open !== 'skill' && step.title.includes(posix.basename(path));
  const lasted = (step: OpenStep, ms: number): boolean => at <= (step.diedAt ?? Infinity) + ms;
  const running = watchers.filter((step) => lasted(step, AFTER_PULSE_MS.sure));
  const named = running.filter(names);
  const step = named.at(-1) ?? running.findLast(({ open }) => open !== 'background') ?? running.at(-1);
  if (!step) {
    const killed = watchers.findLast((one) => names(one) || lasted(one, AFTER_PULSE_MS.possible));
    return killed && { step: killed, doubt: 'late' };
  }
  // A short command beside one that has changed nothing so far is taken to be the writer.
  const isRival = (other: OpenStep): boolean =>
    other.run_id !== step.run_id &&
    other.open !== 'skill' &&
    (isBusy(other) || Date.now() - step.at > TURN_MS);
  return { step, doubt: named.length === 0 && running.some(isRival) ? 'shared' : undefined };
}

/** One workspace may lie inside another, where a scan finds what was recorded for the other. */
function recordedElsewhere(store: VersionStore, root: string, since: number): (finding: Finding) => boolean {
  const steps = store.all<StepRow>('SELECT * FROM steps WHERE id > ? AND folder <> ?', since, root);
  const left = new Map(
    changesOf(store, steps).map(({ step, path, after }) => [join(step.folder, path), after]),
  );
  return ({ path, after }) => left.has(join(root, path)) && isSameVersion(left.get(join(root, path)), after);
}

export function creditTo(store: VersionStore, root: string, steps: OpenStep[]): Credit {
  const watchers = steps.filter(({ open }) => open !== 'waiting');
  return (findings) => {
    const [oldest] = watchers;
    if (!oldest || findings.length === 0) return;
    const busy = watchers.filter(({ id }) => store.get('SELECT 1 FROM changes WHERE step = ? LIMIT 1', id));
    const isRecorded = recordedElsewhere(store, root, oldest.id);
    for (const finding of findings) {
      const chosen = !isRecorded(finding) && choose(finding, watchers, (step) => busy.includes(step));
      if (chosen) addChange(store, chosen.step.id, finding, chosen);
    }
    for (const { id } of watchers) extendStep(store, root, id);
  };
}
