import { FileQuestionMark } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type ReactElement, useState } from 'react';
import type { FileContent } from '@protocol/commands/files';
import type { FileChange } from '@protocol/views/changes';
import { api } from '../../bridge/api';
import { Diff } from '../../entities/run/file-changes';
import { CopyButton } from '../../ui/controls/button';
import { TabList } from '../../ui/controls/tabs';
import { Empty, Pending } from '../../ui/states';
import { LazyEditor } from '../../ui/text/lazy-editor';
import { revealed } from '../../ui/text/verbatim-text';
import { useWatched } from './use-watched';

const VIEWS: [string, string][] = [
  ['changes', 'Changes'],
  ['file', 'File'],
];

function Content({ root, path }: { root: string; path: string }): ReactElement {
  const { value, problem } = useWatched<FileContent | null>(
    path,
    async (last = null) => (await api.call('files.read', { root, path, stamp: last?.stamp })) ?? last,
  );
  if (!value) return <Pending problem={problem} />;
  if (value.image) return <img src={value.image} alt={path} />;
  if (value.text === undefined)
    return <Empty Icon={FileQuestionMark} title="This file is not shown" text={value.note} />;
  return <LazyEditor path={path} label={path} initial={value.text} text={value.text} />;
}

/** One file as it is now, or what the chat has changed in it. */
export function FileView({
  root,
  path,
  change,
}: {
  root: string;
  path: string;
  change?: FileChange;
}): ReactElement {
  const [chosen, setChosen] = useState('changes');
  const hasBoth = change !== undefined && change.change !== 'deleted';
  const view = hasBoth ? chosen : change ? 'changes' : 'file';
  const body =
    view === 'changes' && change ? (
      <div className="files-diff stack">
        <Diff file={change} opened />
      </div>
    ) : (
      <Content root={root} path={path} />
    );
  return (
    <Tabs.Root className="pane files-view" value={view} onValueChange={setChosen}>
      <header className="files-bar pane-bar">
        <code className="clip">{revealed(path)}</code>
        <CopyButton label="Copy the path" text={() => path} />
        <span className="grow" />
        {hasBoth && <TabList tabs={VIEWS} />}
      </header>
      {hasBoth ? (
        <Tabs.Content value={view} className="pane-body">
          {body}
        </Tabs.Content>
      ) : (
        <div className="pane-body">{body}</div>
      )}
    </Tabs.Root>
  );
}
