import type { ReactElement } from 'react';
import { useCall } from '../../bridge/use-call';
import { changeSettings, useSettings } from '../../entities/settings/store';
import { CheckField, SelectField } from '../../ui/controls/fields';
import { orToast } from '../../ui/overlays/toasts';
import { setNotifications, useNotifications } from './notifications';

const THEMES = [
  ['system', 'As the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

export function General(): ReactElement {
  const { theme } = useSettings();
  const notifications = useNotifications();
  const info = useCall('app.info', {}).value;
  return (
    <>
      <SelectField
        label="Theme"
        options={THEMES}
        value={theme}
        onChange={(chosen = 'system') => void changeSettings({ theme: chosen })}
      />
      <CheckField
        label="Notifications"
        note="When a run ends or needs you while you are in another window."
        checked={notifications}
        onChange={(on) => void orToast(setNotifications(on))}
      />
      {info && (
        <p className="field-note">
          Muster {info.version} keeps its data in {info.home}
        </p>
      )}
    </>
  );
}
