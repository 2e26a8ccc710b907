// Gestures that the canvas, the palette and the inspector share.
import { nameOf } from '@protocol/team';
import { setDraft } from './chat';
import type { Point } from './layout';
import { BLANK_AGENT, PRESETS, STARTER } from './presets';
import { type Selected, select } from './selection';
import { editTeam, teamPath, useTeam } from './team';
import { addAgent, connect, removeAgent, removeEdge, restoreRemoved } from './team-edits';
import { NEW_TEAM_NAME } from './teams';
import { toast } from './toasts';

/** The data type under which a preset's id is dragged. */
export const PRESET_DRAG = 'application/x-muster-preset';

export function addPreset(presetId: string, position?: Point): void {
  const preset = PRESETS.find(({ id }) => id === presetId);
  if (!preset) return;
  editTeam((team) => addAgent(team, preset, position));
  const added = useTeam.getState().team.agents.at(-1);
  if (added && preset === BLANK_AGENT) select({ type: 'agent', id: added.id });
}

export function addStarterTeam(): void {
  const { name, request, ...members } = STARTER;
  editTeam((team) => ({ ...team, ...members, name: team.name.startsWith(NEW_TEAM_NAME) ? name : team.name }));
  setDraft(request);
}

/** A further edge between two agents is no longer a plain delegation, so the inspector opens on it. */
export function addEdge(from: string, to: string): void {
  editTeam((team) => connect(team, from, to));
  const { edges } = useTeam.getState().team;
  if (edges.at(-1)?.kind !== 'delegate') select({ type: 'edge', index: edges.length - 1 });
}

export function deleteSelected(selected: Selected): void {
  const path = teamPath();
  const before = useTeam.getState().team;
  const agent = selected.type === 'agent' && before.agents.find(({ id }) => id === selected.id);
  const after =
    selected.type === 'agent' ? removeAgent(before, selected.id) : removeEdge(before, selected.index);
  select(null);
  editTeam(() => after);
  const undo = (): void => {
    if (teamPath() === path) editTeam((team) => restoreRemoved(team, before, after));
  };
  toast({ text: `Deleted ${agent ? nameOf(agent) : 'the edge'}.`, action: { label: 'Undo', run: undo } });
}
