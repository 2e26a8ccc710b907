import { KeyRound, MonitorUp } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Agent } from '@protocol/team/team';
import { editAgent } from '../../../entities/team/actions';
import { describeKey, revokeKey, useNetwork } from '../../../entities/team/network';
import { useRegistry } from '../../../entities/team/registry';
import { showNetworkDialog } from '../../../entities/window/dialogs';
import { Button } from '../../../ui/controls/button';
import { PROCESS_LOOKS, Status } from '../../../ui/looks/phase';
import { Section } from '../section';

/** For an agent that somebody else starts: whether it is there, its key, and what it brought. */
export function Connection({ agent: { id } }: { agent: Agent }): ReactElement {
  const network = useNetwork();
  const entry = useRegistry().value?.find(({ agent_id }) => agent_id === id);
  const key = network?.keys.find(({ agent_id }) => agent_id === id);
  const isOwn = !key && (entry?.remote === 'standalone' || network?.registry);
  const skills = entry?.capabilities.slice(1) ?? [];
  const isThere = Boolean(entry?.address);
  return (
    <>
      <Section title="Connection">
        <Status {...PROCESS_LOOKS[entry?.status ?? 'offline']} />
        <p className="field-note">
          {key
            ? `${describeKey(key)}.`
            : isOwn
              ? 'You run it in a terminal, with muster start.'
              : 'It has no key.'}
        </p>
        {key?.fingerprint && (
          <p className="field-note">
            Key: <code>{key.fingerprint}</code>
          </p>
        )}
        {(key || !isThere) && (
          <Button Icon={MonitorUp} onClick={() => showNetworkDialog({ type: 'invite', agentId: id })}>
            {key ? 'New invitation…' : 'Invite…'}
          </Button>
        )}
        {key && (
          <Button Icon={KeyRound} onClick={() => revokeKey(id)}>
            Revoke its {key.state === 'joined' ? 'key' : 'invitation'}
          </Button>
        )}
        {!key && !isOwn && (
          <Button look="quiet" onClick={() => editAgent(id, { remote: undefined })}>
            Run it on this machine
          </Button>
        )}
      </Section>
      <Section title="Skills">
        {skills.map(({ name, description }) => (
          <div key={name}>
            <code className="plain-text">{name}</code>
            <p className="field-note plain-text">{description}</p>
          </div>
        ))}
        {skills.length === 0 && (
          <p className="field-note">
            {isThere ? 'It has brought none.' : 'It brings its own when it joins.'}
          </p>
        )}
      </Section>
    </>
  );
}
