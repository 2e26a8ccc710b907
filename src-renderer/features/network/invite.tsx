import { CircleCheck, Hourglass } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { nameOf } from '@domain/team/agents';
import { HostName } from '@protocol/frames/wire';
import type { Invited } from '@protocol/views/network';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { freeName, idOfName } from '../../entities/team/edits';
import { moment, useNetwork } from '../../entities/team/network';
import { useRegistry } from '../../entities/team/registry';
import { requireSaved, syncTeam, teamPath, useTeam } from '../../entities/team/store';
import { showNetworkDialog, useDialogs } from '../../entities/window/dialogs';
import { select } from '../../entities/window/selection';
import { CopyButton } from '../../ui/controls/button';
import { TextField } from '../../ui/controls/fields';
import { Dialog } from '../../ui/overlays/dialog';
import { Callout } from '../../ui/states';

function freeId(name: string): string {
  const taken = new Set(['user', ...useTeam.getState().team.agents.map(({ id }) => id.toLowerCase())]);
  return freeName(idOfName(name) || 'guest', (id) => taken.has(id));
}

export function InviteDialog({ agentId }: { agentId?: string }): ReactElement {
  const agent = useTeam(({ team }) => team.agents.find(({ id }) => id === agentId));
  const addresses = useCall('network.addresses', {}).value ?? [];
  const network = useNetwork();
  const hasKey = network?.keys.some(({ agent_id }) => agent_id === agentId);
  const [name, setName] = useState<string>();
  const [address, setAddress] = useState<string>();

  async function run(): Promise<void> {
    await requireSaved();
    const agent_id = agentId ?? freeId(name ?? '');
    const input = { team_path: teamPath(), agent_id, name, address: address ?? addresses[0] };
    const invited = await api.call('network.invite', input);
    await syncTeam();
    select({ type: 'agent', id: invited.agent_id });
    showNetworkDialog({ type: 'invited', invited });
  }
  return (
    <Dialog
      title={agent ? `Invite ${nameOf(agent)}` : 'Invite an agent on another machine'}
      description="It runs there, with its own model and skills, and gets none of your secrets. While this team is open, Muster listens on the network, and admits only those you invite."
      action={{ label: 'Make invitation', run }}
      onClose={() => useDialogs.getState().network?.type === 'invite' && showNetworkDialog(null)}
    >
      {!agent && (
        <TextField label="Name" placeholder="As its folder names it" value={name} onChange={setName} />
      )}
      <TextField
        label="This machine’s address"
        placeholder={addresses[0]}
        note={`How the other machine reaches this one. It has: ${addresses.join(', ')}.`}
        check={(text) =>
          text.trim() && !HostName.safeParse(text.trim()).success
            ? 'A host name or an IP address.'
            : undefined
        }
        value={address}
        onChange={setAddress}
      />
      {hasKey && <Callout tone="amber" message="Its present key or invitation stops working at once." />}
    </Dialog>
  );
}

export function InvitedDialog({ invited }: { invited: Invited }): ReactElement {
  const { agent_id, invitation, address, expires_at } = invited;
  const network = useNetwork();
  const entry = useRegistry().value?.find((one) => one.agent_id === agent_id);
  const key = network?.keys.find((one) => one.agent_id === agent_id);
  const command = `muster join ${invitation}`;
  return (
    <Dialog
      title="Run this on the other machine"
      description={`It works once, until ${moment(expires_at)}, and is shown only now. Send it as you would a password.`}
      onClose={() => showNetworkDialog(null)}
    >
      <div className="command invitation">
        <code className="grow" aria-label="Command to join">
          {command}
        </code>
        <CopyButton label="Copy command" text={() => command} />
      </div>
      <p className="field-note">
        Add <code>--config FOLDER</code> to give it a model and skills of its own.
      </p>
      {network?.problem ? (
        <Callout {...network.problem} />
      ) : key?.state === 'joined' && entry?.status === 'online' ? (
        <Callout
          tone="green"
          Icon={CircleCheck}
          message={`${entry.name} has joined.`}
          hint={`Its terminal shows the same fingerprint: ${key.fingerprint}`}
        />
      ) : (
        <Callout tone="slate" Icon={Hourglass} message={`Waiting for it at ${address}.`} />
      )}
    </Dialog>
  );
}
