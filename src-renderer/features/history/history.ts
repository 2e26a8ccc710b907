// Undo and redo for the open team. All that one gesture changes is one step, whoever makes the change.
import { create } from 'zustand';
import type { Team } from '@protocol/team/team';
import { editTeam, useTeam } from '../../entities/team/store';
import { COMMAND_EVENT } from '../../entities/window/commands';
import { select, useSelection } from '../../entities/window/selection';
import { isText } from '../../ui/controls/keys';

const MOST_STEPS = 200;

/** The last of each list is the nearest to the present. */
export const useHistory = create<{ past: Team[]; future: Team[] }>(() => ({ past: [], future: [] }));

/** Whether the gesture that is going on has a step already. */
let stepBegun = false;
let travelling = false;

function record(before: Team): void {
  if (!stepBegun)
    useHistory.setState(({ past }) => ({ past: [...past, before].slice(-MOST_STEPS), future: [] }));
  stepBegun = true;
}

function travel(from: 'past' | 'future', to: 'past' | 'future'): void {
  const history = useHistory.getState();
  const team = history[from].at(-1);
  if (!team) return;
  const now = useTeam.getState().team;
  useHistory.setState({ [from]: history[from].slice(0, -1), [to]: [...history[to], now] });
  travelling = true;
  editTeam(() => team);
  travelling = stepBegun = false;
  // Edges and notes are selected by their place in a list, which may now be another's.
  const sizes = ({ agents, edges, sticky_notes = [] }: Team): string =>
    [agents.length, edges.length, sticky_notes.length].join();
  if (useSelection.getState().selected && sizes(team) !== sizes(now)) select(null);
}

export const undo = (): void => travel('past', 'future');
export const redo = (): void => travel('future', 'past');

/** Ties the history to the team and the window, for as long as the page lives. */
export function connectHistory(): void {
  const endStep = (): void => void (stepBegun = false);
  for (const type of ['pointerdown', 'click', 'focusin', 'drop', COMMAND_EVENT])
    window.addEventListener(type, endStep, true);
  // Typing in one field is one gesture, and so is holding a key down.
  window.addEventListener('keydown', ({ target, repeat }) => isText(target) || repeat || endStep(), true);
  for (const type of ['cut', 'paste', 'change'])
    window.addEventListener(type, ({ target }) => isText(target) || endStep(), true);

  useTeam.subscribe((now, before) => {
    if (now.file?.path !== before.file?.path) {
      useHistory.setState({ past: [], future: [] });
      return endStep();
    }
    if (travelling || now.team === before.team) return;
    if (JSON.stringify(now.team) === JSON.stringify(before.team)) return;
    // What is read from the file is a step of its own, so undoing an edit never takes it along unseen.
    if (!now.dirty) endStep();
    record(before.team);
    if (!now.dirty) endStep();
  });
}
