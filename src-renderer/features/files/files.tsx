import { FileDiff, FileText, FolderOpen, FolderX } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { MAX } from '@protocol/limits';
import type { FileChange } from '@protocol/views/changes';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { useChatChoices } from '../../entities/chat/choices';
import { useChat } from '../../entities/chat/store';
import { findCommand, runCommand } from '../../entities/window/commands';
import { Button } from '../../ui/controls/button';
import { Callout, Empty, Loading } from '../../ui/states';
import { FileView } from './file-view';
import { type Listings, type Row, changedRows, parentOf, treeRows } from './rows';
import { browse, useBrowsing } from './store';
import { Tree } from './tree';
import { useWatched } from './use-watched';
import './files.css';

/** A run that goes on is asked for its changes no more often than this. */
const REST_MS = 500;
const MOST_OPEN = 1000;
const NONE: FileChange[] = [];

interface FilesProps {
  /** The open file is under the tree, for a narrow pane. */
  stacked?: boolean;
}

function useListings(root: string, open: ReadonlySet<string>) {
  const isInSight = (path: string): boolean => path === '' || (open.has(path) && isInSight(parentOf(path)));
  const paths = ['', ...[...open].filter(isInSight).slice(1 - MOST_OPEN)];
  return useWatched<Listings>(paths.join('\0'), async (last) => {
    const folders = paths.map((path) => ({ path, stamp: last?.get(path)?.stamp }));
    const fresh = await api.call('files.list', { root, folders });
    return last && fresh.length === 0
      ? last
      : new Map([...(last ?? []), ...fresh.map((one) => [one.path, one] as const)]);
  });
}

function useChanges(root: string): FileChange[] {
  const run_ids = useChat(({ runs }) => runs)
    .slice(-MAX.historyTurns)
    .map(({ run_id }) => run_id);
  const { value } = useCall(
    'files.changed',
    { root, run_ids },
    (notice) => notice.type === 'changes' || (notice.type === 'run' && run_ids.includes(notice.run.run_id)),
    REST_MS,
  );
  return value ?? NONE;
}

const ChooseFolder = (): ReactElement => (
  <Button Icon={FolderOpen} onClick={() => runCommand(findCommand('chat.folder'))}>
    Choose a folder…
  </Button>
);

function Browser({ root, name, stacked }: FilesProps & { root: string; name: string }): ReactElement {
  const { open, cursor, shown, ...wishes } = useBrowsing(root);
  const { value: listings, problem } = useListings(root, open);
  const changes = useChanges(root);
  const onlyChanged = wishes.onlyChanged && changes.length > 0;
  const rows = useMemo(
    () => (onlyChanged ? changedRows(changes) : listings ? treeRows(listings, open, changes) : []),
    [listings, open, changes, onlyChanged],
  );
  if (problem)
    return (
      <Empty Icon={FolderX} title="The folder cannot be shown">
        <Callout {...problem}>
          <ChooseFolder />
        </Callout>
      </Empty>
    );
  if (!listings) return <Loading />;
  if (rows.length === 0)
    return (
      <Empty
        Icon={FolderOpen}
        title="This folder is empty"
        text="Files that the team makes appear here. To work on a project of yours, choose its folder."
      >
        <ChooseFolder />
      </Empty>
    );

  const toggle = ({ path }: Row): void =>
    browse(root, {
      open: new Set(open.has(path) ? [...open].filter((one) => one !== path) : [...open, path]),
    });
  const move = ({ path, folder }: Row): void => browse(root, { cursor: path, shown: folder ? shown : path });
  return (
    <Group orientation={stacked ? 'vertical' : 'horizontal'}>
      <Panel
        defaultSize={stacked ? '40%' : 256}
        minSize={stacked ? 80 : 160}
        maxSize={stacked ? undefined : '60%'}
      >
        <div className="pane">
          <header className="files-bar pane-bar">
            <span className="clip grow" title={root}>
              {name}
            </span>
            {changes.length > 0 && (
              <Button
                look="quiet"
                Icon={FileDiff}
                aria-pressed={onlyChanged}
                title="Show only what this chat changed"
                onClick={() => browse(root, { onlyChanged: !onlyChanged })}
              >
                {changes.length.toLocaleString('en')} changed
              </Button>
            )}
          </header>
          <Tree rows={rows} cursor={cursor} onMove={move} onToggle={toggle} />
          {listings.get('')?.note && <p className="files-bar pane-bar faint">{listings.get('')?.note}</p>}
        </div>
      </Panel>
      <Separator className="divider" aria-label="Resize the tree" />
      <Panel minSize={stacked ? 80 : 160}>
        {shown === undefined ? (
          <Empty
            Icon={FileText}
            title="No file is open"
            text="Select one to read it, or to see what this chat changed in it."
          />
        ) : (
          <FileView
            key={shown}
            root={root}
            path={shown}
            change={changes.find(({ path }) => path === shown)}
          />
        )}
      </Panel>
    </Group>
  );
}

/** The folder that the open chat works in. */
export function Files({ stacked }: FilesProps): ReactElement {
  const { folder, name, copy } = useChatChoices();
  if (folder === '') return <Loading />;
  return (
    <Browser
      key={copy ?? folder}
      root={copy ?? folder}
      name={copy ? `Copy of ${name}` : name}
      stacked={stacked}
    />
  );
}
