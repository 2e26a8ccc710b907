// A run as it stood at the scrubber's place, with the team as it was then.
import { create } from 'zustand';
import { toProblem } from '@domain/problem';
import type { Team } from '@protocol/team/team';
import { coalesce } from '../../bridge/coalesce';
import { toast } from '../../ui/overlays/toasts';
import { type Moment, select, useSelection } from '../window/selection';
import { LOADING, type RunView, readView, showMessage } from './store';

export interface Replay extends RunView, Moment {
  team: Team;
}

const useReplayed = create<{ replay?: Replay }>(() => ({}));

/** The team that the run pinned, with whoever joined it since. Helpers are not of the team. */
function teamIn({ state, events }: RunView, before: Team | undefined): Team | undefined {
  if (!state) return undefined;
  const { team } = state.start;
  const agents = [...state.agents.values()].filter(({ id }) => !state.helpers.has(id));
  const edges = [
    ...team.edges,
    ...events.flatMap((event) => (event.type === 'edges_added' ? event.edges : [])),
  ];
  // A team only grows in a run, and the canvas lays out each new one.
  const isSame = before?.agents.length === agents.length && before.edges.length === edges.length;
  return isSame ? before : { ...team, agents, edges };
}

const read = coalesce(async () => {
  const wanted = useSelection.getState().replay;
  if (!wanted) return;
  const shown = useReplayed.getState().replay;
  const before = shown?.runId === wanted.runId ? shown : undefined;
  try {
    const view = await readView(
      { run_id: wanted.runId, until: wanted.seq, pin: wanted.seq },
      before ?? LOADING,
    );
    const team = teamIn(view, before?.team);
    if (!team || useSelection.getState().replay?.runId !== wanted.runId) return;
    useReplayed.setState({ replay: { ...view, ...wanted, team } });
    const last = view.events.at(-1);
    if (last?.type === 'message' && wanted.seq > (before?.seq ?? 0)) showMessage(wanted.runId, last);
  } catch (error) {
    toast({ text: `The run cannot be replayed. ${toProblem(error).message}` });
    endReplay();
  }
});

export function followReplay(): void {
  useSelection.subscribe(({ replay }, before) => {
    if (replay === before.replay) return;
    if (replay) void read();
    else useReplayed.setState({ replay: undefined });
  });
}

/** An open detail pane moves along. The canvas must be in sight, so the timeline gives up the whole window. */
export function replayTo(replay: Moment): void {
  if (useSelection.getState().selected) select(null);
  useSelection.setState(({ picked }) => ({
    runId: replay.runId,
    replay,
    picked: picked && replay,
    traceMaximised: false,
  }));
}

export function endReplay(): void {
  useSelection.setState({ replay: null });
}

export function useReplay(): Replay | undefined {
  return useReplayed(({ replay }) => replay);
}
