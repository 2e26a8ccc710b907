// The commands that belong to no one feature.
import {
  BookOpen,
  MessageCircle,
  Monitor,
  Moon,
  PanelBottom,
  PanelLeft,
  Redo2,
  Search,
  Settings,
  Square,
  SquarePen,
  Sun,
  Undo2,
} from 'lucide-react';
import { api } from '../bridge/api';
import { focusMessage, openChat, runningIn, useChat } from '../entities/chat/store';
import { openAskTeam } from '../entities/navigation/open-team';
import { changeSettings, useSettings } from '../entities/settings/store';
import { useTeamPath } from '../entities/team/store';
import { type Command, useCommands } from '../entities/window/commands';
import { showDialog, showSettings } from '../entities/window/dialogs';
import { leaveHome, showLayout, showPanel, showSidebar, useSelection } from '../entities/window/selection';
import { useView } from '../entities/window/view';
import { redo, undo, useHistory } from '../features/history/history';
import { SETTINGS_TABS } from './settings-tabs';
import { SIDEBAR_TABS, TRACE_TABS } from './panes';

const THEMES = [
  ['light', 'Light theme', Sun],
  ['dark', 'Dark theme', Moon],
  ['system', 'Theme as the system', Monitor],
] as const;

export function AppCommands(): null {
  const noTeam = useTeamPath() === '';
  const canUndo = useHistory(({ past }) => past.length > 0);
  const canRedo = useHistory(({ future }) => future.length > 0);
  const replaying = useSelection(({ replay }) => replay !== null);
  const traceOpen = useSelection((store) => store.traceOpen);
  const run_id = useChat((store) => runningIn(store)?.run_id);
  const layout = useView((view) => view.layout);
  const theme = useSettings((store) => store.theme);
  useCommands([
    {
      id: 'undo',
      label: 'Undo',
      group: 'History',
      Icon: Undo2,
      keys: ['Mod+Z'],
      role: 'undo',
      disabled: !canUndo || replaying,
      run: undo,
    },
    {
      id: 'redo',
      label: 'Redo',
      group: 'History',
      Icon: Redo2,
      keys: ['Mod+Shift+Z', 'Mod+Y'],
      role: 'redo',
      disabled: !canRedo || replaying,
      run: redo,
    },
    {
      id: 'chat.write',
      label: 'Write a message',
      group: 'Chat',
      Icon: MessageCircle,
      keys: ['Mod+L'],
      disabled: noTeam,
      run: () => (leaveHome(), focusMessage()),
    },
    {
      id: 'chat.new',
      label: 'New chat',
      group: 'Chat',
      Icon: SquarePen,
      keys: ['Mod+Shift+O'],
      disabled: noTeam,
      run: () => (leaveHome(), openChat(null).then(focusMessage)),
    },
    {
      id: 'chat.search',
      label: 'Search the chats',
      group: 'Chat',
      Icon: Search,
      keys: ['Mod+Shift+F'],
      disabled: noTeam,
      run() {
        showLayout('work');
        requestAnimationFrame(() => document.querySelector<HTMLElement>('.chat-search input')?.focus());
      },
    },
    {
      id: 'run.stop',
      label: 'Stop the run',
      group: 'Chat',
      Icon: Square,
      keys: ['Mod+.'],
      words: 'cancel',
      disabled: !run_id,
      run: () => run_id && api.call('run.stop', { run_id }),
    },
    ...SIDEBAR_TABS.map(([sidebarTab, label], at): Command => ({
      id: `show.${sidebarTab}`,
      label: `Show ${label}`,
      group: 'Panes',
      Icon: PanelLeft,
      keys: [`Mod+${at + 4}`],
      disabled: noTeam,
      run: () => showSidebar(sidebarTab),
    })),
    ...TRACE_TABS.map(([traceTab, label]): Command => ({
      id: `show.${traceTab}`,
      label: `Show ${label}`,
      group: 'Panes',
      Icon: PanelBottom,
      disabled: noTeam,
      run: () => showPanel(traceTab),
    })),
    {
      id: 'panel',
      label: traceOpen ? 'Hide the bottom panel' : 'Show the bottom panel',
      group: 'Panes',
      Icon: PanelBottom,
      keys: ['Mod+J'],
      disabled: noTeam || layout !== 'build',
      run: () => useSelection.setState({ traceOpen: !traceOpen, traceMaximised: false }),
    },
    ...THEMES.map(([one, label, Icon]): Command => ({
      id: `theme.${one}`,
      label,
      group: 'Theme',
      Icon,
      words: 'mode appearance',
      checked: theme === one,
      run: () => changeSettings({ theme: one }),
    })),
    {
      id: 'settings',
      label: 'Settings…',
      group: 'Settings',
      Icon: Settings,
      keys: ['Mod+,'],
      words: 'preferences',
      run: () => showDialog('settings'),
    },
    ...SETTINGS_TABS.slice(1).map(([tab, label]): Command => ({
      id: `settings.${tab}`,
      label: `${label}…`,
      group: 'Settings',
      Icon: Settings,
      run: () => showSettings(tab),
    })),
    {
      id: 'ask-docs',
      label: 'Ask the docs',
      group: 'Help',
      Icon: BookOpen,
      words: 'manual',
      run: () => openAskTeam(),
    },
  ]);
  return null;
}
