import { KeyRound, Plus, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { isLoopback } from '@domain/addresses';
import { nameOf } from '@domain/team/agents';
import { type AccessKey, Listen, type Publication } from '@protocol/frames/outside';
import { api } from '../../../bridge/api';
import { useCall } from '../../../bridge/use-call';
import { syncTeam, useTeam, useTeamPath } from '../../../entities/team/store';
import { Button, CopyLine } from '../../../ui/controls/button';
import { NumberField, TextField, fieldsOf } from '../../../ui/controls/fields';
import { ConfirmButton, Dialog } from '../../../ui/overlays/dialog';
import { Callout, Pending } from '../../../ui/states';
import { useAction } from '../../../ui/use-action';

function Keys({ keys }: { keys: AccessKey[] }): ReactElement {
  const team_path = useTeamPath();
  const [name, setName] = useState<string>();
  const [asking, setAsking] = useState(false);
  const [made, setMade] = useState<string>();

  const make = async (): Promise<void> =>
    setMade((await api.call('a2a.add_key', { team_path, name: name ?? '' })).key);

  return (
    <>
      {keys.map((key) => (
        <div key={key.key_id} className="row">
          <KeyRound />
          <span className="grow clip">{key.name}</span>
          <ConfirmButton
            label={`Revoke the key for ${key.name}`}
            Icon={X}
            title={`Revoke the key for ${key.name}?`}
            description="It stops working at once, and cannot be brought back."
            verb="Revoke"
            run={() => api.call('a2a.revoke_key', { team_path, key_id: key.key_id })}
          />
        </div>
      ))}
      <Button Icon={Plus} onClick={() => (setName(undefined), setAsking(true))}>
        Make an access key…
      </Button>
      {asking && (
        <Dialog
          title="Make an access key"
          description="Whoever has it can give tasks to this team's lead and its public agents, while the team is published."
          action={{ label: 'Make the key', disabled: !name, run: make }}
          onClose={() => setAsking(false)}
        >
          <TextField
            label="For whom"
            placeholder="A person or an organisation"
            value={name}
            onChange={setName}
          />
        </Dialog>
      )}
      {made && !asking && (
        <Dialog
          title={`The key for ${name}`}
          description="It is shown only this once. Other A2A clients send it as a bearer token."
          onClose={() => setMade(undefined)}
        >
          <CopyLine clip label="Copy the key" text={made} />
        </Dialog>
      )}
    </>
  );
}

function Switch({ url, kept, problem: atStart, keys }: Publication): ReactElement {
  const team_path = useTeamPath();
  const agents = useTeam(({ team }) => team.agents);
  const [listen, setListen] = useState<Listen>(kept ?? {});
  const { problem, run: act } = useAction();
  const field = fieldsOf(listen, (values) => setListen({ ...listen, ...values }));
  const fault = problem ?? atStart;

  async function publish(): Promise<void> {
    await syncTeam();
    // The port that was found is kept, so that the address stays the same.
    setListen((await api.call('a2a.publish', { team_path, ...listen, keep: true })).kept ?? listen);
  }
  const stop = (
    <Button onClick={() => act(() => api.call('a2a.unpublish', { team_path }))}>Stop publishing</Button>
  );

  if (url)
    return (
      <>
        <div className="field">
          <p className="field-note">Published whenever Muster is open:</p>
          <CopyLine clip label="Copy the address" text={url} />
        </div>
        {agents
          .filter((agent) => agent.public)
          .map((agent) => (
            <div key={agent.id} className="field">
              <p className="field-note clip">{nameOf(agent)}, which is public:</p>
              <CopyLine
                clip
                label={`Copy the address of ${nameOf(agent)}`}
                text={`${url}/agents/${encodeURIComponent(agent.id)}`}
              />
            </div>
          ))}
        {!isLoopback(kept?.host ?? 'localhost') && !url.startsWith('https:') && (
          <Callout tone="amber" message="This is plain HTTP, which others on the network can read." />
        )}
        {keys.length === 0 && <Callout tone="amber" message="Nobody can call it until they have a key." />}
        {fault && <Callout {...fault} />}
        {stop}
      </>
    );
  return (
    <>
      <p className="field-note">
        Not published. Publishing lets A2A clients that have a key give this team tasks.
      </p>
      <div className="field-pair">
        <TextField label="Listen on" placeholder="127.0.0.1" {...field('host')} />
        <NumberField label="Port" placeholder="A free one" schema={Listen.shape.port} {...field('port')} />
      </div>
      <TextField label="Public address" placeholder="Only behind a proxy" {...field('url')} />
      {fault && <Callout {...fault} />}
      <Button look="primary" onClick={() => act(publish)}>
        Publish this team
      </Button>
      {kept && stop}
    </>
  );
}

export function Publish(): ReactElement {
  const { value, problem } = useCall('a2a.status', { team_path: useTeamPath() }, 'publication');
  if (!value) return <Pending problem={problem} />;
  return (
    <>
      <Switch {...value} />
      <Keys keys={value.keys} />
    </>
  );
}
