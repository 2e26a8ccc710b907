import { KeyRound, MessagesSquare } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { HTTP_PORT, type HttpStatus } from '@protocol/commands/unattended/http-api';
import { api } from '../../bridge/api';
import { useLoaded } from '../../bridge/use-call';
import { changeSettings, useSettings } from '../../entities/settings/store';
import { requireSaved, teamPath, useTeam } from '../../entities/team/store';
import { Button, CopyLine } from '../../ui/controls/button';
import { PlainField } from '../../ui/controls/fields';
import { Switch } from '../../ui/controls/switch';
import { ConfirmButton, Dialog } from '../../ui/overlays/dialog';
import { Callout } from '../../ui/states';

async function serveModel(on: boolean): Promise<void> {
  await requireSaved();
  await api.call('trigger.serve_model', { team_path: teamPath(), on });
}

export function ModelRow({ on, url }: { on: boolean; url?: string }): ReactElement {
  const name = useTeam(({ team }) => team.name);
  return (
    <li className="trigger">
      <div className="row">
        <MessagesSquare />
        <strong className="grow clip">Serve the team as a model</strong>
        <Switch label="Serve the team as a model" on={on} onChange={serveModel} />
        <span className="no-menu" />
      </div>
      <p className="field-note">A program that speaks OpenAI's API can then ask the model “{name}”.</p>
      {on && url && <CopyLine clip label="Copy the base address" text={`${url}/v1`} />}
    </li>
  );
}

function Key(): ReactElement {
  const [made, setMade] = useState<{ key: string; shown: boolean }>();
  const { value: source } = useLoaded(made?.key ?? '', () => api.call('http.key', {}));
  const make = async (): Promise<void> => setMade({ key: await api.call('http.make_key', {}), shown: true });
  return (
    <>
      {source === 'environment' && <span className="field-note">The key is in MUSTER_API_KEY.</span>}
      {source === 'none' && (
        <Button look="primary" Icon={KeyRound} onClick={make}>
          Make the key…
        </Button>
      )}
      {source === 'stored' && (
        <ConfirmButton
          label="Replace the key…"
          title="Replace the key?"
          description="The old one stops working at once, for every team and for muster host."
          verb="Replace"
          run={make}
        />
      )}
      {made?.shown && (
        <Dialog
          title="The key"
          description="It is shown only this once. Programs send it as a bearer token, to every webhook and model here."
          onClose={() => setMade({ ...made, shown: false })}
        >
          <CopyLine clip label="Copy the key" text={made.key} />
        </Dialog>
      )}
    </>
  );
}

function PortDialog({ onChanged, onClose }: { onChanged: () => void; onClose: () => void }): ReactElement {
  const [text, setText] = useState(String(useSettings.getState().http_port ?? HTTP_PORT.app));
  const isValid = /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65_535;
  const run = (): Promise<void> => changeSettings({ http_port: Number(text) }).then(onChanged);
  return (
    <Dialog
      title="Change the port"
      description="Only programs on this machine can reach it. For others, use muster host."
      action={{ label: 'Change', disabled: !isValid, run }}
      onClose={onClose}
    >
      <PlainField label="Port" note="From 1 to 65535." value={text} onText={setText} />
    </Dialog>
  );
}

/** What all of the app's webhooks and models share. */
export function Access({ status, onChanged }: { status: HttpStatus; onChanged: () => void }): ReactElement {
  const [asking, setAsking] = useState(false);
  return (
    <li className="trigger">
      {status.problem && <Callout {...status.problem} onRetry={onChanged} />}
      <div className="row">
        <Key />
        <Button onClick={() => setAsking(true)}>Change the port…</Button>
      </div>
      {asking && <PortDialog onChanged={onChanged} onClose={() => setAsking(false)} />}
    </li>
  );
}
