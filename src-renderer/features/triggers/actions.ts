import { toProblem } from '@domain/problem';
import type { Firing, TriggerStatus } from '@protocol/commands/unattended/triggers';
import type { Trigger } from '@protocol/team/trigger';
import { api } from '../../bridge/api';
import { goTo } from '../../entities/navigation/open-team';
import { patched, unlessEmpty } from '../../entities/team/edits';
import { editTeam, requireSaved, teamPath } from '../../entities/team/store';
import { closeDialog } from '../../entities/window/dialogs';
import { toast } from '../../ui/overlays/toasts';

export async function switchTrigger({ trigger_id, version }: TriggerStatus, on: boolean): Promise<void> {
  await requireSaved();
  await api.call('trigger.switch', { team_path: teamPath(), trigger_id, version, on });
}

/** Without a trigger, removes the one at `index`. */
async function putTrigger(index: number, trigger?: Trigger): Promise<void> {
  editTeam((team) => {
    const triggers = (team.triggers ?? []).toSpliced(index, 1, ...(trigger ? [trigger] : []));
    return patched(team, { triggers: unlessEmpty(triggers) });
  });
  await requireSaved();
}

/** An edit switches a trigger off. This one is the user's own, so one that was on is switched on again. */
export async function saveTrigger(index: number, trigger: Trigger, wasOn: boolean): Promise<void> {
  await putTrigger(index, trigger);
  if (!wasOn) return;
  const { triggers } = await api.call('trigger.list', { team_path: teamPath() });
  const saved = triggers.find((one) => one.index === index);
  if (saved)
    await switchTrigger(saved, true).catch((error: unknown) =>
      toast({ text: `The trigger is saved, but off. ${toProblem(error).message}` }),
    );
}

export const removeTrigger = ({ index }: TriggerStatus): Promise<void> => putTrigger(index);

export async function showRun({ team_path, chat_id }: Firing): Promise<void> {
  closeDialog();
  await goTo(team_path, chat_id ?? undefined);
}

export async function runNow({ trigger_id }: TriggerStatus): Promise<void> {
  await requireSaved();
  await showRun(await api.call('trigger.run_now', { team_path: teamPath(), trigger_id }));
}
