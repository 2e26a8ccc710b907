import { Unplug } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import type { ReactElement } from 'react';
import { useConnection } from '../bridge/api';
import { DebugBar } from '../features/debugger/debug-bar';
import { SettingsButton } from '../features/settings/settings';
import { Workbench } from '../features/skills/workbench';
import { NoTeam, SaveBanner, SaveState } from '../features/teams/save-state';
import { TeamSwitcher } from '../features/teams/switcher';
import { TrustBanner } from '../features/teams/trust';
import { WaitingMenu } from '../features/waiting/waiting-menu';
import { useTeamPath } from '../state/team';
import logo from '../ui/logo.svg';
import { Callout } from '../ui/states';
import './app.css';
import { SETTINGS_TABS } from './settings-tabs';
import { Toasts } from './toasts';
import { Workspace } from './workspace';

export function App(): ReactElement {
  const path = useTeamPath();
  const connected = useConnection((store) => store.connected);
  return (
    <Tooltip.Provider delayDuration={400}>
      <div className="app">
        <header className="top-bar">
          <img src={logo} alt="Muster" width={20} height={20} />
          <TeamSwitcher />
          <SaveState />
          <span className="grow" />
          <WaitingMenu />
          {path && <DebugBar />}
          <SettingsButton tabs={SETTINGS_TABS} />
        </header>
        {!connected && (
          <Callout
            banner
            tone="amber"
            Icon={Unplug}
            message="The connection to Muster is lost. Reconnecting…"
            hint={'If "muster serve" was started again, open the address that it printed.'}
          />
        )}
        <SaveBanner />
        <TrustBanner />
        <main className="pane-body">{path ? <Workspace key={path} /> : <NoTeam />}</main>
      </div>
      <Workbench />
      <Toasts />
    </Tooltip.Provider>
  );
}
