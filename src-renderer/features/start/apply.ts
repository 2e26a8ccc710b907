// Beginning a team from a template or a sentence, and changing one by a sentence.
import { fail } from '@domain/problem';
import { applyChange } from '@domain/team/change';
import { TEMPLATES } from '@domain/team/templates';
import type { TeamChange } from '@protocol/team/describe';
import type { Team } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { draftOf } from '../../entities/chat/drafts';
import { chatKey, setDraft } from '../../entities/chat/store';
import { NEW_TEAM_NAME, openTeam } from '../../entities/navigation/open-team';
import { AGENT_SIZE, COLUMN_GAP, boxOf, freePlace, placeAgents } from '../../entities/team/layout';
import { editTeam, teamPath, useTeam } from '../../entities/team/store';
import { select } from '../../entities/window/selection';
import { orToast, toast } from '../../ui/overlays/toasts';

/** Undoing goes back only over this edit, and so only while it is the last. */
function offerUndo(text: string, undo: () => unknown): void {
  const [path, made] = [teamPath(), JSON.stringify(useTeam.getState().team)];
  async function run(): Promise<void> {
    if (teamPath() !== path || JSON.stringify(useTeam.getState().team) !== made)
      fail('conflict', 'The team has been edited since, so that can no longer be undone from here.');
    select(null);
    await undo();
  }
  toast({ text, ofTeam: true, action: { label: 'Undo', run: () => void orToast(run()) } });
}

/** Fills the open team if it is a blank one, and otherwise leaves it alone and opens a new one. */
export async function beginWith(team: Team): Promise<void> {
  const { file, team: before } = useTeam.getState();
  if (file?.trusted && before.agents.length === 0 && before.name.startsWith(NEW_TEAM_NAME)) {
    editTeam((blank) => ({ ...blank, ...team }));
    offerUndo(`Created “${team.name}”.`, () => editTeam(() => before));
  } else {
    const { path } = await api.call('team.create', { name: team.name, team });
    await openTeam(path);
    offerUndo(`Created “${team.name}”.`, async () => {
      await openTeam(file?.path ?? path);
      if (file) await api.call('team.remove', { path });
    });
  }
  // What the user typed stays, but not another template's sample.
  const { text: draft } = draftOf(chatKey());
  const typed = draft !== '' && !TEMPLATES.some((template) => template.team.sample === draft);
  setDraft(typed ? draft : (team.sample ?? ''));
}

/** A canvas that the user has not arranged lays itself out. On any other, a new agent goes beside its neighbour. */
function placed(team: Team, before: Team, change: TeamChange): Team {
  if (change.action !== 'add_agent' || !before.agents.some(({ position }) => position)) return team;
  const others = placeAgents(before);
  const { x, y } = others.find(({ id }) => id === change.agent)?.position ?? { x: 0, y: 0 };
  const step = (AGENT_SIZE.width + COLUMN_GAP) * (change.place === 'before' ? -1 : 1);
  const box = freePlace({ x: x + step, y, ...AGENT_SIZE }, others.map(boxOf));
  const added = team.agents.slice(others.length).map((one) => ({ ...one, position: { x: box.x, y: box.y } }));
  return { ...team, agents: [...others, ...added] };
}

export function makeChange(change: TeamChange): void {
  const before = useTeam.getState().team;
  const after = placed(applyChange(before, change), before, change);
  select(null);
  editTeam(() => after);
  offerUndo('Changed the team.', () => editTeam(() => before));
}
