import { Settings } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactElement } from 'react';
import {
  closeDialog,
  showDialog,
  showSettings,
  useDialogs,
  useIsDialogOpen,
} from '../../entities/window/dialogs';
import { IconButton } from '../../ui/controls/button';
import { type Tab, TabList } from '../../ui/controls/tabs';
import { Sheet } from '../../ui/overlays/sheet';
import './settings.css';

export function SettingsButton({ tabs }: { tabs: Tab[] }): ReactElement {
  const open = useIsDialogOpen('settings');
  const tab = useDialogs(({ settingsTab }) => settingsTab);
  return (
    <>
      <IconButton label="Settings" Icon={Settings} onClick={() => showDialog('settings')} />
      {open && (
        <Sheet title="Settings" onClose={closeDialog}>
          <Tabs.Root className="settings" orientation="vertical" value={tab} onValueChange={showSettings}>
            <TabList className="settings-tabs stack" tabs={tabs} />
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
