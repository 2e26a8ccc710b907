import { api } from '../../bridge/api';
import { goTo } from '../../entities/navigation/open-team';
import { showDialog, useDialogs } from '../../entities/window/dialogs';
import { orToast, toast } from '../../ui/overlays/toasts';

/** The system shows no notification while the window has the focus. */
export function connectTriggerFaults(): void {
  api.subscribe((notice) => {
    if (notice.type !== 'trigger_fault' || useDialogs.getState().main === 'triggers') return;
    const run = (): void => void orToast(goTo(notice.team_path).then(() => showDialog('triggers')));
    toast({ text: `${notice.title}. ${notice.problem.message}`, action: { label: 'Show', run } });
  });
}
