import { Unplug } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import type { ReactElement } from 'react';
import { useConnection } from '../bridge/api';
import { useTeam, useTeamPath } from '../entities/team/store';
import { useSelection } from '../entities/window/selection';
import { Batches } from '../features/batches/batches';
import { drawTeam } from '../features/canvas/picture';
import { ChatDialogs } from '../features/chats/actions';
import { CheckDialogs } from '../features/checks/dialogs';
import { CommandPalette } from '../features/commands/command-palette';
import { DebugBar } from '../features/debugger/debug-bar';
import { ImportExport } from '../features/import-export/import-export';
import { Home } from '../features/home/home';
import { NetworkBanner, NetworkButton, NetworkDialogs } from '../features/network/network';
import { AddOutside } from '../features/other-teams/add-dialog';
import { SettingsButton } from '../features/settings/settings';
import { Workbench } from '../features/skills/workbench';
import { NoTeam, SaveBanner, SaveState } from '../features/source/save-state';
import { SourceView } from '../features/source/source-view';
import { VersionsSheet } from '../features/source/versions';
import { Start } from '../features/start/start';
import { DamageBanner, StorageFault, isStorageFault } from '../features/storage/faults';
import { RepairDialog } from '../features/storage/repair';
import { WorkspaceBanner } from '../features/teams/missing-workspace';
import { TeamSwitcher } from '../features/teams/switcher';
import { TrustBanner } from '../features/teams/trust';
import { Triggers } from '../features/triggers/triggers';
import { WaitingMenu } from '../features/waiting/waiting-menu';
import { Callout } from '../ui/states';
import './app.css';
import { AppCommands } from './app-commands';
import { HomeButton, LayoutSwitch } from './layout-switch';
import { OpenLayout } from './layouts';
import { SETTINGS_TABS } from './settings-tabs';
import { Toasts } from './toasts';

function Unopened(): ReactElement {
  const problem = useTeam(({ unopened }) => unopened?.problem);
  return problem && isStorageFault(problem) ? (
    <StorageFault problem={problem} />
  ) : (
    <div className="unopened">
      <NoTeam />
      <SourceView />
    </div>
  );
}

export function App(): ReactElement {
  const path = useTeamPath();
  const atHome = useSelection((store) => store.atHome);
  const connected = useConnection((store) => store.connected);
  return (
    <Tooltip.Provider delayDuration={400}>
      <div className="app">
        <header className="top-bar pane-bar">
          <HomeButton />
          <TeamSwitcher />
          <SaveState />
          <span className="grow" />
          {path && <LayoutSwitch />}
          <span className="grow" />
          {path && <Batches key={path} />}
          {path && <NetworkButton />}
          {path && <Triggers />}
          <WaitingMenu />
          <Start />
          <CommandPalette />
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
        {path && <DamageBanner />}
        <SaveBanner />
        <TrustBanner />
        <WorkspaceBanner />
        {path && <NetworkBanner />}
        <main className="pane-body">
          {!atHome && <h1 className="unseen">Muster</h1>}
          {!path ? <Unopened /> : atHome ? <Home /> : <OpenLayout key={path} />}
        </main>
      </div>
      <AppCommands />
      <ChatDialogs />
      <ImportExport draw={drawTeam} />
      <VersionsSheet />
      {path && <AddOutside />}
      <Workbench />
      <CheckDialogs />
      <NetworkDialogs />
      <RepairDialog />
      <Toasts />
    </Tooltip.Provider>
  );
}
