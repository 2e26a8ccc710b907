import type { ReactElement } from 'react';
import { useCall } from '../../bridge/use-call';
import { changeSettings, useSettings } from '../../state/settings';
import { SelectField } from '../../ui/fields';

const THEMES = [
  ['system', 'As the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

export function General(): ReactElement {
  const { theme } = useSettings();
  const info = useCall('app.info', {}).value;
  return (
    <>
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
