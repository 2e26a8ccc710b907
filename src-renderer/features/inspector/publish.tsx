import { KeyRound, Plus, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { isLoopback } from '@domain/addresses';
import { toProblem } from '@domain/problem';
import { nameOf } from '@domain/team/agents';
import { type AccessKey, Listen, type Publication } from '@protocol/frames/outside';
import type { Problem } from '@protocol/problem';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { syncTeam, useTeam, useTeamPath } from '../../state/team';
import { Button, CopyButton, IconButton } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { NumberField, TextField } from '../../ui/fields';
import { Callout, Loading } from '../../ui/states';

function Copyable({ label, text }: { label: string; text: string }): ReactElement {
  return (
    <div className="command">
      <code className="grow clip" title={text}>
        {text}
      </code>
      <CopyButton label={label} text={() => text} />
    </div>
  );
}

function Keys({ keys }: { keys: AccessKey[] }): ReactElement {
  const team_path = useTeamPath();
  const [name, setName] = useState<string>();
  const [asking, setAsking] = useState(false);
  const [made, setMade] = useState<string>();
  const [doomed, setDoomed] = useState<AccessKey>();
  const make = async (): Promise<void> =>
    setMade((await api.call('a2a.add_key', { team_path, name: name ?? '' })).key);
  const revoke = async ({ key_id }: AccessKey): Promise<void> =>
    void (await api.call('a2a.revoke_key', { team_path, key_id }));

  return (
    <>
      {keys.map((key) => (
        <div key={key.key_id} className="row">
          <KeyRound />
          <span className="grow clip">{key.name}</span>
          <IconButton label={`Revoke the key for ${key.name}`} Icon={X} onClick={() => setDoomed(key)} />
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
          <Copyable label="Copy the key" text={made} />
        </Dialog>
      )}
      {doomed && (
        <Dialog
          title={`Revoke the key for ${doomed.name}?`}
          description="It stops working at once, and cannot be brought back."
          action={{ label: 'Revoke', danger: true, run: () => revoke(doomed) }}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}

function Switch({ url, kept, problem: atStart, keys }: Publication): ReactElement {
  const team_path = useTeamPath();
  const agents = useTeam(({ team }) => team.agents);
  const [listen, setListen] = useState<Listen>(kept ?? {});
  const [problem, setProblem] = useState<Problem>();
  const fault = problem ?? atStart;

  function act(work: () => Promise<unknown>): void {
    setProblem(undefined);
    work().catch((error: unknown) => setProblem(toProblem(error)));
  }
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
          <Copyable label="Copy the address" text={url} />
        </div>
        {agents
          .filter((agent) => agent.public)
          .map((agent) => (
            <div key={agent.id} className="field">
              <p className="field-note clip">{nameOf(agent)}, which is public:</p>
              <Copyable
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
        <TextField
          label="Listen on"
          placeholder="127.0.0.1"
          value={listen.host}
          onChange={(host) => setListen({ ...listen, host })}
        />
        <NumberField
          label="Port"
          placeholder="A free one"
          schema={Listen.shape.port}
          value={listen.port}
          onChange={(port) => setListen({ ...listen, port })}
        />
      </div>
      <TextField
        label="Public address"
        placeholder="Only behind a proxy"
        value={listen.url}
        onChange={(text) => setListen({ ...listen, url: text })}
      />
      {fault && <Callout {...fault} />}
      <Button look="primary" onClick={() => act(publish)}>
        Publish this team
      </Button>
      {kept && stop}
    </>
  );
}

export function Publish(): ReactElement {
  const { value, problem } = useCall(
    'a2a.status',
    { team_path: useTeamPath() },
    ({ type }) => type === 'publication',
  );
  if (problem) return <Callout {...problem} />;
  if (!value) return <Loading />;
  return (
    <>
      <Switch {...value} />
      <Keys keys={value.keys} />
    </>
  );
}
