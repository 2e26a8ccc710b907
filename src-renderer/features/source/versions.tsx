import { structuredPatch } from 'diff';
import { History } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import type { TeamVersion } from '@protocol/team/exchange';
import { useCall } from '../../bridge/use-call';
import { useTeam } from '../../entities/team/store';
import { useCommands } from '../../entities/window/commands';
import { closeDialog, showDialog, useIsDialogOpen } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { Choices } from '../../ui/controls/choices';
import { Sheet } from '../../ui/overlays/sheet';
import { toast } from '../../ui/overlays/toasts';
import { Empty, Pending } from '../../ui/states';
import { restoreVersion, shownPath } from './store';
import './source.css';

const WHEN = new Intl.DateTimeFormat(undefined, {
  dateStyle: 'medium',
  timeStyle: 'medium',
  hourCycle: 'h23',
});
const ORIGINS = { edited: 'Edited in Muster', found: 'As found on disk', restored: 'Restored' };

function Changes({ path, id, now }: { path: string; id: string; now: string }): ReactElement {
  const { value: then, problem } = useCall('version.read', { path, id });
  const patch = useMemo(
    () =>
      structuredPatch('', '', now, then ?? now, '', '', { context: 3, stripTrailingCr: true, timeout: 1000 }),
    [now, then],
  );
  if (then === undefined) return <Pending problem={problem} />;
  if (!patch?.hunks.length) return <pre>{then}</pre>;
  return (
    <>
      {patch.hunks.map(({ oldStart, lines }) => (
        <pre key={oldStart} className="hunk inset">
          <span className="faint">Line {oldStart}</span>
          {lines
            .filter((line) => !line.startsWith('\\'))
            .map((line, at) => (
              <span key={at} data-sign={line[0]}>
                {line[0]} {line.slice(1)}
              </span>
            ))}
        </pre>
      ))}
    </>
  );
}

function VersionList({ path }: { path: string }): ReactElement {
  const { value: versions, problem } = useCall('version.list', { path }, 'team');
  const file = useCall('source.read', { path }, 'team');
  const [chosen, choose] = useState<string>();
  if (!versions || !(file.value ?? file.problem)) return <Pending problem={problem} />;
  const isCurrent = ({ revision }: TeamVersion): boolean =>
    file.value?.revision.startsWith(revision) ?? false;
  const shown =
    versions.find(({ id }) => id === chosen) ?? versions.find((one) => !isCurrent(one)) ?? versions[0];
  if (!shown)
    return (
      <Empty Icon={History} title="No versions yet" text="Muster keeps one whenever the file changes." />
    );

  async function restore(id: string): Promise<void> {
    await restoreVersion(id);
    closeDialog();
    toast({ text: 'The version is restored. What it replaced is kept too.' });
  }
  return (
    <Choices
      label="Versions"
      choices={versions.map((version) => ({
        id: version.id,
        title: WHEN.format(version.at),
        detail: isCurrent(version) ? 'The same as now' : ORIGINS[version.origin],
      }))}
      value={shown.id}
      onChange={choose}
      footer={
        <>
          <span className="faint grow">
            {isCurrent(shown)
              ? 'This is the file as it is now.'
              : 'Restoring removes the lines with -, and adds those with +.'}
          </span>
          <Button look="primary" disabled={isCurrent(shown)} onClick={() => restore(shown.id)}>
            Restore this version
          </Button>
        </>
      }
    >
      <Changes path={path} id={shown.id} now={file.value?.text ?? ''} />
    </Choices>
  );
}

export function VersionsSheet(): ReactElement | null {
  const path = useTeam(shownPath);
  const open = useIsDialogOpen('versions');
  useCommands([
    {
      id: 'team.versions',
      label: 'Earlier versions…',
      group: 'Team',
      Icon: History,
      words: 'restore history backup',
      disabled: !path,
      run: () => showDialog('versions'),
    },
  ]);
  if (!open || !path) return null;
  return (
    <Sheet wide title="Earlier versions" onClose={closeDialog}>
      <VersionList path={path} />
    </Sheet>
  );
}
