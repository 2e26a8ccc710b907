import { MonitorUp, RadioTower, Unplug } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatAddress } from '@domain/addresses';
import type { NetworkStatus } from '@protocol/views/network';
import { describeKey, revokeKey, useNetwork } from '../../entities/team/network';
import { useTeam } from '../../entities/team/store';
import { useCommands } from '../../entities/window/commands';
import { showNetworkDialog, useDialogs } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { Dialog } from '../../ui/overlays/dialog';
import { Callout } from '../../ui/states';
import { AttachDialog } from './attach';
import { InviteDialog, InvitedDialog } from './invite';
import './network.css';

function describeListener({ registry, listening, host, port }: NetworkStatus): string {
  const address = formatAddress(host, port);
  if (listening === 'no') return `Nobody listens for this team on ${address} just now.`;
  if (listening === 'here') return `Muster listens on ${address} while this team is open or running.`;
  return `${registry ? 'The registry' : 'Another Muster process'} listens on ${address}, and carries out this team’s runs.`;
}

function KeysDialog(): ReactElement | null {
  const network = useNetwork();
  if (!network) return null;
  return (
    <Dialog
      title="Other machines"
      description={`${describeListener(network)} From another machine, nobody gets in without a key.`}
      onClose={() => showNetworkDialog(null)}
    >
      {network.keys.length > 0 && (
        <ul className="entries" aria-label="Keys">
          {network.keys.map((key) => (
            <li key={key.agent_id} className="row">
              <div className="grow">
                <p className="plain-text">
                  {key.agent_id} {key.fingerprint && <code className="faint">{key.fingerprint}</code>}
                </p>
                <p className="field-note">{describeKey(key)}</p>
              </div>
              <Button onClick={() => revokeKey(key.agent_id)}>Revoke</Button>
            </li>
          ))}
        </ul>
      )}
      <Button Icon={MonitorUp} onClick={() => showNetworkDialog({ type: 'invite' })}>
        Invite an agent…
      </Button>
    </Dialog>
  );
}

/** An open port is never out of sight. */
export function NetworkButton(): ReactElement | null {
  const network = useNetwork();
  if (!network || network.listening === 'no') return null;
  return (
    <Button
      look="quiet"
      className="listening"
      Icon={RadioTower}
      onClick={() => showNetworkDialog({ type: 'keys' })}
    >
      {network.listening === 'here' ? 'Listening on' : 'Attached to'} port {network.port}
    </Button>
  );
}

export function NetworkBanner(): ReactElement | null {
  const problem = useNetwork()?.problem;
  return problem ? <Callout banner tone="amber" Icon={Unplug} {...problem} /> : null;
}

export function NetworkDialogs(): ReactElement | null {
  const open = useDialogs((store) => store.network);
  const trusted = useTeam(({ file }) => file?.trusted);
  useCommands([
    {
      id: 'team.invite',
      label: 'Invite an agent on another machine…',
      group: 'Team',
      Icon: MonitorUp,
      words: 'remote network join key',
      disabled: !trusted,
      run: () => showNetworkDialog({ type: 'invite' }),
    },
    {
      id: 'team.attach',
      label: 'Attach to a registry…',
      group: 'Team',
      Icon: RadioTower,
      words: 'standalone terminal hermes',
      run: () => showNetworkDialog({ type: 'attach' }),
    },
  ]);
  if (open?.type === 'invite') return <InviteDialog agentId={open.agentId} />;
  if (open?.type === 'invited') return <InvitedDialog invited={open.invited} />;
  if (open?.type === 'attach') return <AttachDialog />;
  return open ? <KeysDialog /> : null;
}
