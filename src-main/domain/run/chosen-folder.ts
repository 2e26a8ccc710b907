import type { BodyOf } from '../../protocol/events/events';

/** The folder that the user chose for a run's chat, if it is not the team's. What a trace file names is nothing to work in. */
export function chosenFolderOf(start: BodyOf<'run_started'>): string | undefined {
  const isChosen = start.team_workspace !== undefined && !start.imported;
  return isChosen ? (start.copied_from ?? start.workspace) : undefined;
}
