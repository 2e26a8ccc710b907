// What the window shows when the journal is damaged, or its disk is full.
import { DatabaseZap, HardDrive, Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Problem } from '@protocol/problem';
import { useDamage } from '../../bridge/api';
import { refreshTeam } from '../../entities/navigation/open-team';
import { showDialog } from '../../entities/window/dialogs';
import { FreeSpaceButton, isDiskFull } from '../../entities/window/free-space';
import { Button } from '../../ui/controls/button';
import { Callout, Empty } from '../../ui/states';
import './storage.css';

export const isStorageFault = (problem: Problem): boolean =>
  isDiskFull(problem) || problem.code === 'journal_damaged';

function RepairButton(): ReactElement {
  return (
    <Button look="primary" Icon={Wrench} onClick={() => showDialog('repair')}>
      Repair…
    </Button>
  );
}

/** Stands in for the workspace when no team can be opened because of the fault. */
export function StorageFault({ problem }: { problem: Problem }): ReactElement {
  const full = isDiskFull(problem);
  return (
    <div className="storage-fault">
      <Empty
        Icon={full ? HardDrive : DatabaseZap}
        title={full ? 'The disk is full' : 'The journal is damaged'}
        text="The journal holds your chats, runs and settings. Your teams and workspaces are files of their own."
      >
        <Callout message={problem.message} hint={problem.hint} />
        <div className="row">
          {full ? <FreeSpaceButton /> : <RepairButton />}
          <Button onClick={() => refreshTeam()}>Try again</Button>
        </div>
      </Empty>
    </div>
  );
}

/** For damage that leaves the rest of the window working. */
export function DamageBanner(): ReactElement | null {
  const damage = useDamage((store) => store.damage);
  if (!damage) return null;
  return (
    <Callout
      banner
      Icon={DatabaseZap}
      message="The journal is damaged, so some chats and runs cannot be read."
      hint={damage.hint}
    >
      <RepairButton />
    </Callout>
  );
}
