import { CircleCheck, Cpu } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { isLocalProvider, providerInfo } from '@domain/providers';
import type { Output } from '@protocol/api';
import { DEFAULT_PROVIDER, Price, type ProviderName } from '@protocol/team/model';
import type { ModelSettings } from '@protocol/team/team';
import { useCall } from '../../bridge/use-call';
import { ModelField, PROVIDER_OPTIONS } from '../../entities/settings/model-field';
import { useSettings } from '../../entities/settings/store';
import { patched, unlessEmpty } from '../../entities/team/edits';
import { Button } from '../../ui/controls/button';
import { NumberField, SelectField, TextField, fieldsOf } from '../../ui/controls/fields';
import { toned } from '../../ui/looks/tone';
import { Callout, Loading } from '../../ui/states';
import { counted } from '../../ui/text/format';
import { ApiKey } from './api-key';
import { changeModel, changeProvider } from './default-model';
import { Installed } from './installed';
import { Offers } from './offers';
import { Tuning } from './tuning';
import './models.css';

function Prices({ price = {} }: Pick<ModelSettings, 'price'>): ReactElement {
  return (
    <div className="field-pair">
      {(['input', 'output'] as const).map((key) => (
        <NumberField
          key={key}
          label={`Dollars for a million ${key} tokens`}
          placeholder="No price"
          schema={Price.shape[key]}
          value={price[key]}
          onChange={(value) => changeModel({ price: unlessEmpty(patched(price, { [key]: value })) })}
        />
      ))}
    </div>
  );
}

function Reached({ list }: { list: Output<'models.list'> }): ReactElement {
  return (
    <output className="status" style={toned('green')}>
      <CircleCheck /> {list.base_url} answers, with {counted(list.models.length, 'model')}.
    </output>
  );
}

function EmbeddedNote({ folder }: { folder: string }): ReactElement | null {
  const runtime = useCall('models.runtime', {}).value;
  if (!runtime) return null;
  const device =
    runtime.device === 'cpu'
      ? `the CPU, with ${counted(runtime.threads, 'thread')}`
      : `the GPU (${runtime.device})`;
  return (
    <p className="field-note">
      Models run on {device}. Downloads are kept in {folder}
    </p>
  );
}

/** Whether there is a server to ask without more ado. A service is not called only because it was looked at. */
const isPlaced = ({ provider = DEFAULT_PROVIDER, base_url, name }: ModelSettings): boolean =>
  isLocalProvider(provider) || Boolean(base_url || (name && providerInfo(provider).runsOn === 'service'));

const sameServer = (a: ModelSettings, b: ModelSettings): boolean =>
  a.base_url === b.base_url && a.api_key === b.api_key;

interface ServerProps {
  model: ModelSettings;
  onCheck: () => void;
  onSwitch: (provider: ProviderName) => void;
}

/** What the server has, or why it does not answer. */
function Server({ model, onCheck, onSwitch }: ServerProps): ReactElement {
  const { provider = DEFAULT_PROVIDER, base_url, api_key } = model;
  const { value: list, problem } = useCall('models.list', { provider, base_url, api_key }, 'models');
  // Nobody chose Ollama, so its absence is no fault.
  if (problem?.code === 'model_server_down' && !model.provider && !base_url && !model.name) {
    return (
      <>
        <Callout
          message="Ollama is not running"
          hint="Muster can run a model by itself."
          tone="indigo"
          Icon={Cpu}
        >
          <Button onClick={onCheck}>Look again</Button>
          <Button onClick={() => onSwitch('embedded')}>Use the embedded provider</Button>
        </Callout>
        <section className="model-section stack">
          <h3 className="caption">Get a model</h3>
          <Offers provider="embedded" model={model} />
        </section>
      </>
    );
  }
  if (problem) {
    return (
      <Callout {...problem} tone="amber" onRetry={onCheck}>
        {provider === 'ollama' && (
          <Button onClick={() => onSwitch('embedded')}>Use the embedded provider</Button>
        )}
      </Callout>
    );
  }
  if (!list) return <Loading />;
  if (!isLocalProvider(provider)) return <Reached list={list} />;
  return (
    <>
      <section className="model-section stack">
        <h3 className="caption">Installed</h3>
        <Installed models={list.models} model={model} />
      </section>
      <section className="model-section stack">
        <h3 className="caption">Get a model</h3>
        <Offers provider={provider} model={model} />
        {provider === 'embedded' && <EmbeddedNote folder={list.base_url} />}
      </section>
    </>
  );
}

/** The app's default model, for every team that names none. */
export function ModelSettingsPane(): ReactElement {
  const model = useSettings((store) => store.default_model);
  const { provider = DEFAULT_PROVIDER } = model;
  const field = fieldsOf(model, changeModel);
  const { note, runsOn, addressHint, service } = providerInfo(provider);
  // A key must not go to a half-typed address, so a changed one is called only when the user says so.
  const [asked, setAsked] = useState({ model, count: isPlaced(model) ? 1 : 0 });
  const connect = (): void => setAsked({ model, count: asked.count + 1 });
  const switchTo = (chosen: ProviderName): void => {
    const next = changeProvider(chosen);
    setAsked({ model: next, count: isPlaced(next) ? asked.count + 1 : 0 });
  };
  return (
    <>
      <div className="field-pair">
        <SelectField
          label="Provider"
          options={PROVIDER_OPTIONS}
          note={note}
          value={provider}
          onChange={(chosen) => chosen && switchTo(chosen)}
        />
        <ModelField
          label="Default model"
          note="For every team that names none."
          server={model}
          placeholder={runsOn === 'service' ? 'Choose one' : 'The first chat model'}
          {...field('name')}
        />
      </div>
      {runsOn !== 'engine' && (
        <TextField
          label="Server address"
          placeholder={addressHint ?? service?.address}
          {...field('base_url')}
        />
      )}
      {service && (
        <>
          <ApiKey reference={model.api_key} />
          {!model.api_key && (
            <p className="field-note">
              Without one, {service.keyVariables[0]} is used, for {new URL(service.address).host} alone.
            </p>
          )}
          <Prices price={model.price} />
        </>
      )}
      {asked.count > 0 && sameServer(asked.model, model) ? (
        <Server key={asked.count} model={model} onCheck={connect} onSwitch={switchTo} />
      ) : (
        <div className="row">
          <Button onClick={connect}>Connect</Button>
        </div>
      )}
      <Tuning model={model} />
    </>
  );
}
