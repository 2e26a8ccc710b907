import { Bug, House, type LucideIcon, MessagesSquare, Workflow } from 'lucide-react';
import type { ReactElement } from 'react';
import { useTeamPath } from '../entities/team/store';
import { type Command, useCommands } from '../entities/window/commands';
import { showLayout, useSelection } from '../entities/window/selection';
import { type Layout, useView } from '../entities/window/view';
import { BareIconButton, Tip } from '../ui/controls/button';
import { showKeys } from '../ui/controls/keys';
import logo from '../ui/logo.svg';

const LAYOUTS: [Layout, string, LucideIcon][] = [
  ['work', 'Work', MessagesSquare],
  ['build', 'Build', Workflow],
  ['debug', 'Debug', Bug],
];

const goHome = (): void => useSelection.setState({ atHome: true });

export function HomeButton(): ReactElement {
  const disabled = useTeamPath() === '';
  useCommands([
    { id: 'home', label: 'Home', group: 'View', Icon: House, keys: ['Mod+Shift+H'], disabled, run: goHome },
  ]);
  return (
    <Tip text={`Home (${showKeys('Mod+Shift+H')})`}>
      <BareIconButton label="Home" disabled={disabled} onClick={goHome}>
        <img src={logo} alt="" width={20} height={20} />
      </BareIconButton>
    </Tip>
  );
}

export function LayoutSwitch(): ReactElement {
  const kept = useView(({ layout }) => layout);
  const shown = useSelection(({ atHome }) => (atHome ? undefined : kept));
  useCommands(
    LAYOUTS.map(([layout, label, Icon], at): Command => ({
      id: `layout.${layout}`,
      label: `Layout: ${label}`,
      group: 'View',
      Icon,
      keys: [`Mod+${at + 1}`],
      checked: layout === shown,
      run: () => showLayout(layout),
    })),
  );
  return (
    <div className="segments" role="group" aria-label="Layout">
      {LAYOUTS.map(([layout, label, Icon], at) => (
        <Tip key={layout} text={showKeys(`Mod+${at + 1}`)}>
          <button type="button" aria-pressed={layout === shown} onClick={() => showLayout(layout)}>
            <Icon />
            {label}
          </button>
        </Tip>
      ))}
    </div>
  );
}
