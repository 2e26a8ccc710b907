import type { ModelSettings } from '@protocol/team';
import type { ReactElement } from 'react';
import { useCall } from '../../bridge/use-call';
import { ModelField } from '../../state/model-field';
import { changeSettings, useSettings } from '../../state/settings';
import { patched } from '../../state/team-edits';
import { SelectField, TextField } from '../../ui/fields';

const THEMES = [
  ['system', 'As the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

export function General(): ReactElement {
  const { default_model: model, theme } = useSettings();
  const info = useCall('app.info', {}).value;
  const changeModel = (values: Partial<ModelSettings>): void =>
    void changeSettings({ default_model: patched(model, values) });
  return (
    <>
      <ModelField
        label="Default model"
        note="For every team that names none."
        baseUrl={model.base_url}
        placeholder="The server's first local chat model"
        value={model.name}
        onChange={(name) => changeModel({ name })}
      />
      <TextField
        label="Server address"
        placeholder="OLLAMA_HOST, or 127.0.0.1:11434"
        value={model.base_url}
        onChange={(base_url) => changeModel({ base_url })}
      />
      <SelectField
        label="Theme"
        options={THEMES}
        value={theme}
        onChange={(chosen = 'system') => void changeSettings({ theme: chosen })}
      />
      {info && (
        <p className="field-note">
          Muster {info.version} keeps its data in {info.home}
        </p>
      )}
    </>
  );
}
