import { RadioTower } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatAddress } from '@domain/addresses';
import { useCall } from '../../bridge/use-call';
import { showNetworkDialog } from '../../state/network';
import { openTeam } from '../../state/teams';
import { attempt } from '../../state/toasts';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { PROCESS_LOOKS, Status } from '../../ui/phase';
import { Callout } from '../../ui/states';

const close = (): void => showNetworkDialog(null);

export function AttachDialog(): ReactElement {
  const { value: registries, problem } = useCall('network.registries', {}, ({ type }) => type === 'network');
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
              <Button onClick={() => (close(), void attempt(openTeam(team_path)))}>
                {listening === 'no' ? 'Open' : 'Attach'}
              </Button>
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}
