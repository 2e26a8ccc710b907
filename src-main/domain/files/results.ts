import { FileRef } from '../../protocol/hiacp';
import type { RunState } from '../run/run-state';
import { stepsOfTasks } from '../run/task';

/** The files that a run made or answered with, each once, as it last stood. */
export function attachmentsIn({ tasks }: RunState): FileRef[] {
  const made = stepsOfTasks(tasks.values())
    .toSorted((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0))
    .flatMap(({ outcome }) => (outcome?.kind === 'result' ? (outcome.files ?? []) : []));
  const sent = [...tasks.values()].flatMap(
    ({ reply }) => FileRef.safeParse(reply?.content.result).data ?? [],
  );
  return [...new Map([...sent, ...made].map((file) => [file.path, file])).values()];
}
