import { RadioTower } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatAddress } from '@domain/addresses';
import { useCall } from '../../bridge/use-call';
import { openTeam } from '../../entities/navigation/open-team';
import { showNetworkDialog } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { PROCESS_LOOKS, Status } from '../../ui/looks/phase';
import { Dialog } from '../../ui/overlays/dialog';
import { orToast } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';

const close = (): void => showNetworkDialog(null);

export function AttachDialog(): ReactElement {
  const { value: registries, problem } = useCall('network.registries', {}, 'network');
  return (
    <Dialog
      title="Attach to a registry"
      description="Agents that you start in terminals form a team at their registry. The window shows them and their messages live."
      onClose={close}
    >
      {problem && <Callout {...problem} />}
      {registries?.length === 0 && (
        <Callout
          tone="slate"
          Icon={RadioTower}
          message="No registry has run on this machine yet."
          hint="Start an agent from its folder, and it appears here."
          command="muster start --config config.yml"
        />
      )}
      {!!registries?.length && (
        <ul className="entries" aria-label="Registries">
          {registries.map(({ team_path, host, port, listening }) => (
            <li key={team_path} className="row">
              <code className="grow">{formatAddress(host, port)}</code>
              <Status {...PROCESS_LOOKS[listening === 'no' ? 'offline' : 'online']} />
              <Button onClick={() => (close(), void orToast(openTeam(team_path)))}>
                {listening === 'no' ? 'Open' : 'Attach'}
              </Button>
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}
