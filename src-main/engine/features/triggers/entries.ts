// A team file's triggers, each with the ids under which the journal knows it.
import { derivedId, newId } from '../../../bus/ids';
import { describeTrigger, kindOf, sourceOf } from '../../../domain/features/triggers/kinds';
import { promptOf } from '../../../domain/features/triggers/prompt';
import type { Fields } from '../../../domain/prompt-fields';
import type { NewFiring } from '../../../journal/features/firings';
import type { TriggerKey } from '../../../journal/features/trigger-states';
import type { TeamDocument } from '../../../protocol/api';
import type { Trigger, TriggerKind } from '../../../protocol/team/trigger';
import { placeOf } from '../../agents/team-place';
import type { Parts } from './parts';

/** The switch for serving a team as a model is kept beside those of its triggers. */
export const MODEL_SWITCH = 'model';

export interface Entry extends TriggerKey {
  version: string;
  index: number;
  trigger: Trigger;
  kind: TriggerKind;
  source: string;
  document: TeamDocument;
}

/** A trigger that only repeats another is left out. */
export function entriesOf(document: TeamDocument): Entry[] {
  const entries: Entry[] = [];
  for (const [index, trigger] of (document.team.triggers ?? []).entries()) {
    const [kind, source] = [kindOf(trigger), sourceOf(trigger)];
    const own = derivedId(kind, source, trigger.timezone);
    const version = derivedId(own, trigger.prompt);
    if (entries.some((entry) => entry.version === version)) continue;
    const isTaken = entries.some(({ trigger_id }) => trigger_id === own.slice(0, 8));
    const trigger_id = (isTaken ? version : own).slice(0, 8);
    entries.push({ team_path: document.path, trigger_id, version, index, trigger, kind, source, document });
  }
  return entries;
}

export const webhooksIn = (entries: Entry[]): string[] =>
  entries.flatMap(({ kind, source }) => (kind === 'webhook' ? source : []));

export const nameOfKey = ({ team_path, trigger_id }: TriggerKey): string => `${trigger_id} ${team_path}`;

export const titleOf = ({ document, trigger }: Entry): string =>
  `${document.team.name}: ${describeTrigger(trigger)}`;

/** Its prompt is stored before there is a run, so the team's secrets are hidden here. */
export function firingOf({ agentSetup, store, secrets }: Parts, entry: Entry, fields: Fields): NewFiring {
  const { team_path, trigger_id, trigger, kind, source, document } = entry;
  agentSetup.learnSecrets(placeOf(document), store.preferences.settings().default_model);
  const prompt = secrets.hide(promptOf(document.team, trigger, fields));
  return { run_id: newId(), team_path, trigger_id, kind, source, at: Date.now(), prompt };
}
