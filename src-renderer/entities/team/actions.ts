// Gestures that the canvas, the palette and the inspector share.
import { nameOf } from '@domain/team/agents';
import { withLead } from '@domain/team/lead';
import { MAX } from '@protocol/limits';
import { Agent, type EdgeKind, type Team } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { toast } from '../../ui/overlays/toasts';
import { counted } from '../../ui/text/format';
import { useSettings } from '../settings/store';
import { type Selected, nodesIn, select } from '../window/selection';
import { useView } from '../window/view';
import {
  addAgent,
  agentOf,
  changeAgent,
  changeEdge,
  connect,
  patched,
  removeEdge,
  restoreRemoved,
  withAgentId,
  withInputs,
} from './edits';
import { removeNodes } from './fragments';
import { type Point, snapped } from './layout';
import { ownKey } from './own-agents';
import { BLANK_AGENT, OTHER_CODING_AGENT, findPreset } from './presets';
import { editTeam, teamPath, useTeam } from './store';

/** The data type under which a preset's id is dragged. */
export const PRESET_DRAG = 'application/x-muster-preset';

/** `key` is a preset's id, or names one of the user's own agents. `askedBy` gets an edge to the new agent. */
export function addPreset(key: string, position?: Point, askedBy?: string): void {
  const own = useSettings.getState().own_agents?.find((one) => ownKey(one) === key);
  const preset = own ? patched(own, { inputs: undefined }) : findPreset(key);
  if (!preset) return;
  if (useTeam.getState().team.agents.length >= MAX.agents)
    return toast({ text: `A team may have at most ${MAX.agents} agents.` });
  editTeam((team) =>
    addAgent(
      withInputs(team, own?.inputs),
      preset,
      position && useView.getState().snap ? snapped(position) : position,
    ),
  );
  const added = useTeam.getState().team.agents.at(-1);
  if (added && askedBy) addEdge(askedBy, added.id);
  if (added && [BLANK_AGENT, OTHER_CODING_AGENT].includes(preset)) select({ type: 'agent', id: added.id });
}

export const changeTeam = (values: Partial<Team>): void => editTeam((team) => patched(team, values));

export const editAgent = (id: string, values: Partial<Agent>): void =>
  editTeam((team) => changeAgent(team, id, values));

/** Its standing approvals end, since the next agent of the old id would have them. */
export async function changeAgentId(from: string, id: string): Promise<void> {
  const path = teamPath();
  editTeam((team) => withAgentId(team, from, id));
  select({ type: 'agent', id });
  for (const { grant_id, team_path, agent_id } of await api.call('grant.list', {}))
    if (team_path === path && agent_id === from) await api.call('grant.revoke', { grant_id });
}

export const makeLead = (id: string): void => editTeam((team) => withLead(team, id));

/** A further edge between two agents is no longer a plain delegation, so the inspector opens on it. */
export function addEdge(from: string, to: string): void {
  editTeam((team) => connect(team, from, to));
  const { edges } = useTeam.getState().team;
  if (edges.at(-1)?.kind !== 'delegate') select({ type: 'edge', index: edges.length - 1 });
}

/** The options of the old kind go with it. */
export function changeEdgeKind(index: number, kind: EdgeKind): void {
  const change = { required: undefined, share_context: undefined, max_revisions: undefined, kind };
  editTeam((team) =>
    changeEdge(team, index, { ...change, order_only: undefined, when: undefined, for_each: undefined }),
  );
}

function describe(selected: Selected, team: Team): string {
  if (selected.type === 'edge') return 'the edge';
  if (selected.type === 'agent') return nameOf(agentOf(team, selected.id));
  const { agents, notes } = selected;
  return [
    agents.length > 0 && counted(agents.length, 'agent'),
    notes.length > 0 && counted(notes.length, 'note'),
  ]
    .filter(Boolean)
    .join(' and ');
}

export function deleteSelected(selected: Selected): void {
  const path = teamPath();
  const before = useTeam.getState().team;
  const after =
    selected.type === 'edge' ? removeEdge(before, selected.index) : removeNodes(before, nodesIn(selected));
  select(null);
  editTeam(() => after);
  const undo = (): void => {
    if (teamPath() === path) editTeam((team) => restoreRemoved(team, before, after));
  };
  toast({
    text: `Deleted ${describe(selected, before)}.`,
    ofTeam: true,
    action: { label: 'Undo', run: undo },
  });
}
