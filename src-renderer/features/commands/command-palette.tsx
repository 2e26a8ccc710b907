import { Command as List } from 'cmdk';
import { Check, Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactElement, useRef, useState } from 'react';
import {
  type Command,
  listCommands,
  runCommand,
  useCommands,
  useOffered,
} from '../../entities/window/commands';
import { Button } from '../../ui/controls/button';
import { showKeys } from '../../ui/controls/keys';
import './command-palette.css';
import { findCommands } from './find';
import { TeamAndChatCommands } from './teams-and-chats';

const OWN_ID = 'palette';

function Item({ command, grouped, onChoose }: ItemProps): ReactElement {
  const { id, label, group, Icon, keys, checked } = command;
  return (
    <List.Item value={id} className="menu-item" onSelect={() => onChoose(command)}>
      {Icon ? <Icon /> : <span className="lucide" />}
      <span className="clip">{label}</span>
      {checked && <Check aria-label="On" />}
      <span className="faint grow clip">{!grouped && group}</span>
      {keys?.[0] && <kbd>{showKeys(keys[0])}</kbd>}
    </List.Item>
  );
}

interface ItemProps {
  command: Command;
  grouped?: boolean;
  onChoose: (command: Command) => void;
}

function Finder({ onChoose }: Pick<ItemProps, 'onChoose'>): ReactElement {
  const [query, setQuery] = useState('');
  const usable = listCommands(useOffered()).filter(({ id, disabled }) => !disabled && id !== OWN_ID);
  const groups = [...new Set(usable.map(({ group }) => group))];
  return (
    <List label="Search the commands" shouldFilter={false} vimBindings={false} loop>
      <div className="command-search row">
        <Search className="faint" />
        <List.Input
          value={query}
          onValueChange={setQuery}
          placeholder="A command, an agent, a team or a chat"
        />
      </div>
      <List.List label="Commands">
        <List.Empty className="menu-note">Nothing has that name.</List.Empty>
        {query.trim()
          ? findCommands(usable, query).map((one) => <Item key={one.id} command={one} onChoose={onChoose} />)
          : groups.map((group) => (
              <List.Group key={group} heading={group}>
                {usable.map(
                  (one) =>
                    one.group === group && <Item key={one.id} command={one} grouped onChoose={onChoose} />,
                )}
              </List.Group>
            ))}
      </List.List>
    </List>
  );
}

export function CommandPalette(): ReactElement {
  const [open, setOpen] = useState(false);
  const chosen = useRef<Command>(undefined);
  const focused = useRef<Element>(null);
  function show(): void {
    focused.current = document.activeElement;
    setOpen(true);
  }
  useCommands([
    { id: OWN_ID, label: 'Command palette…', group: 'View', keys: ['Mod+K', 'Mod+Shift+P'], run: show },
  ]);

  /** The command runs once the focus is back, so that it can take the focus elsewhere. */
  function onClosed(event: Event): void {
    event.preventDefault();
    if (focused.current instanceof HTMLElement || focused.current instanceof SVGElement)
      focused.current.focus({ preventScroll: true });
    if (chosen.current) runCommand(chosen.current);
    chosen.current = undefined;
  }

  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Button look="quiet" className="command-button" Icon={Search} aria-haspopup="dialog" onClick={show}>
        Commands <kbd>{showKeys('Mod+K')}</kbd>
      </Button>
      {open && <TeamAndChatCommands />}
      <Dialog.Portal>
        <Dialog.Overlay className="backdrop" />
        <Dialog.Content
          className="dialog command-palette"
          aria-describedby={undefined}
          onCloseAutoFocus={onClosed}
        >
          <Dialog.Title className="unseen">Command palette</Dialog.Title>
          <Finder
            onChoose={(command) => {
              chosen.current = command;
              setOpen(false);
            }}
          />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
