import { Settings } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ComponentType, ReactElement } from 'react';
import { showDialog, showSettings, useSelection } from '../../state/selection';
import { IconButton } from '../../ui/button';
import { Sheet } from '../../ui/sheet';
import './settings.css';

/** A part is mounted only while its tab shows, and its children are stacked. */
export type SettingsTab = [id: string, label: string, Part: ComponentType];

export function SettingsButton({ tabs }: { tabs: SettingsTab[] }): ReactElement {
  const open = useSelection(({ dialog }) => dialog === 'settings');
  const tab = useSelection(({ settingsTab }) => settingsTab);
  return (
    <>
      <IconButton label="Settings" Icon={Settings} onClick={() => showDialog('settings')} />
      {open && (
        <Sheet title="Settings" onClose={() => showDialog(null)}>
          <Tabs.Root className="settings" orientation="vertical" value={tab} onValueChange={showSettings}>
            <Tabs.List className="settings-tabs">
              {tabs.map(([id, label]) => (
                <Tabs.Trigger key={id} value={id} className="tab">
                  {label}
                </Tabs.Trigger>
              ))}
            </Tabs.List>
            {tabs.map(([id, , Part]) => (
              <Tabs.Content key={id} value={id} className="pane-body" tabIndex={-1}>
                <div className="settings-part stack">
                  <Part />
                </div>
              </Tabs.Content>
            ))}
          </Tabs.Root>
        </Sheet>
      )}
    </>
  );
}
