import type { ReactElement } from 'react';
import { useCall } from '../../bridge/use-call';
import { removeTeam } from '../../state/teams';
import { attempt } from '../../state/toasts';
import { Dialog } from '../../ui/dialog';
import { Callout } from '../../ui/states';

interface RemoveProps {
  path: string;
  name: string;
  onClose: () => void;
}

export function RemoveDialog({ path, name, onClose }: RemoveProps): ReactElement {
  const users = useCall('team.list', {}).value?.find((team) => team.path === path)?.needed_by;
  return (
    <Dialog
      title={`Remove ${name}?`}
      description="A team in Muster's data folder moves to the trash folder there. A file that lies elsewhere stays where it is."
      action={{ label: 'Remove', danger: true, run: () => void attempt(removeTeam(path)) }}
      onClose={onClose}
    >
      {users && (
        <Callout
          tone="amber"
          message={`${users.join(', ')} would lose a node, and no longer run.`}
          hint="The node stands for this team, or for one that came with it."
        />
      )}
    </Dialog>
  );
}
