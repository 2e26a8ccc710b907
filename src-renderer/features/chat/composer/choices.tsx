import { Eye, Folder, FolderOpen, FolderTree, Hand, type LucideIcon, Undo2, Zap } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { MODE_WORDS } from '@domain/features/modes';
import { isAskTeam } from '@domain/team/ask-team';
import { Mode } from '@protocol/events/mode';
import { desktop } from '../../../bridge/api';
import {
  type ChatChoices as Choices,
  chooseFolder,
  chooseMode,
  useChatChoices,
} from '../../../entities/chat/choices';
import { runningIn, useChat } from '../../../entities/chat/store';
import { useTeam } from '../../../entities/team/store';
import { useCommands } from '../../../entities/window/commands';
import { showPanel } from '../../../entities/window/selection';
import { TextField } from '../../../ui/controls/fields';
import { Dialog } from '../../../ui/overlays/dialog';
import { ChoiceMenu, MenuItem, MenuLine, MenuNote } from '../../../ui/overlays/menu';

const ICONS: Record<Mode, LucideIcon> = { read_only: Eye, ask: Hand, free: Zap };

function ModeMenu({ mode }: { mode: Mode }): ReactElement {
  useCommands(
    Mode.options.map((one) => ({
      id: `chat.mode.${one}`,
      label: `Mode: ${MODE_WORDS[one].label}`,
      group: 'Chat',
      Icon: ICONS[one],
      words: 'permissions approvals',
      checked: one === mode,
      run: () => chooseMode(one),
    })),
  );
  return (
    <ChoiceMenu label="Mode" chosen={MODE_WORDS[mode].label} Icon={ICONS[mode]} data-mode={mode} align="end">
      {Mode.options.map((one) => {
        const Icon = ICONS[one];
        return (
          <MenuItem
            key={one}
            icon={<Icon />}
            {...MODE_WORDS[one]}
            current={one === mode}
            onSelect={() => chooseMode(one)}
          />
        );
      })}
    </ChoiceMenu>
  );
}

/** A browser has no dialog for a folder of the machine that Muster runs on. */
function PathDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [path, setPath] = useState<string>();
  return (
    <Dialog
      title="Choose a folder"
      description="The team works in it for the rest of this chat."
      action={{ label: 'Use this folder', disabled: !path, run: () => chooseFolder(path) }}
      onClose={onClose}
    >
      <TextField label="Folder" placeholder="~/code/shop" value={path} onChange={setPath} />
    </Dialog>
  );
}

function FolderMenu({ folder, name, isChosen }: Choices): ReactElement {
  const [typing, setTyping] = useState(false);
  const isRunning = useChat((chat) => runningIn(chat) !== undefined);
  async function browse(): Promise<void> {
    if (!desktop) return setTyping(true);
    const path = await desktop.chooseFolder();
    if (path) await chooseFolder(path);
  }
  const choice = { label: 'Choose a folder…', disabled: isRunning };
  useCommands([
    {
      ...choice,
      id: 'chat.folder',
      group: 'Chat',
      Icon: FolderOpen,
      words: 'workspace project open',
      run: browse,
    },
  ]);
  return (
    <>
      <ChoiceMenu label="Folder" chosen={name} Icon={Folder} className="chat-folder" title={folder}>
        <MenuNote>
          <span className="chat-folder-path">{folder}</span>
        </MenuNote>
        <MenuLine />
        <MenuItem icon={<FolderTree />} label="Show its files" onSelect={() => showPanel('files')} />
        <MenuItem
          {...choice}
          icon={<FolderOpen />}
          detail={isRunning ? 'After this run' : undefined}
          onSelect={browse}
        />
        {isChosen && (
          <MenuItem
            icon={<Undo2 />}
            label="Use the team’s folder"
            disabled={isRunning}
            onSelect={() => chooseFolder()}
          />
        )}
      </ChoiceMenu>
      {typing && <PathDialog onClose={() => setTyping(false)} />}
    </>
  );
}

/** Where the chat works, and what it may change there without asking. */
export function ChatChoices(): ReactElement | null {
  const choices = useChatChoices();
  const onlyQuotes = useTeam(({ team }) => isAskTeam(team));
  if (onlyQuotes) return null;
  return (
    <div className="chat-choices row">
      <FolderMenu {...choices} />
      <span className="grow" />
      <ModeMenu mode={choices.mode} />
    </div>
  );
}
