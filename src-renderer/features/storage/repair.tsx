import { type ReactElement, useState } from 'react';
import { toProblem } from '@domain/problem';
import { describeRepair } from '@domain/words/storage';
import type { Problem } from '@protocol/problem';
import type { RepairReport } from '@protocol/views/storage';
import { api } from '../../bridge/api';
import { closeDialog, useIsDialogOpen } from '../../entities/window/dialogs';
import { Dialog } from '../../ui/overlays/dialog';
import { Callout, Loading } from '../../ui/states';
import './storage.css';

type Stage = 'asking' | 'working' | { report: RepairReport } | { problem: Problem };

/** The engine was closed for the repair, whatever came of it, so all that the window holds is read afresh. */
const startOver = (): void => location.reload();

function titleOf(report: RepairReport): string {
  if (report.sound) return 'No damage was found';
  return report.whole + report.cut > 0 ? 'The journal is repaired' : 'A new journal is in place';
}

export function RepairDialog(): ReactElement | null {
  const asked = useIsDialogOpen('repair');
  const [stage, setStage] = useState<Stage>('asking');

  function repair(): void {
    setStage('working');
    api.call('journal.repair', {}).then(
      (report) => setStage({ report }),
      (error: unknown) => setStage({ problem: toProblem(error) }),
    );
  }

  if (stage === 'asking')
    return asked ? (
      <Dialog
        title="Check and repair the journal?"
        description="If it is damaged, all that can be read goes into a new journal, and the damaged file is kept. Runs that are going on are interrupted, and can be resumed."
        action={{ label: 'Check and repair', run: repair }}
        onClose={closeDialog}
      />
    ) : null;
  if (stage === 'working')
    return (
      <Dialog
        key="working"
        title="Checking the journal"
        description="Every run is read, so a large journal takes a while."
        locked
        onClose={() => undefined}
      >
        <Loading />
      </Dialog>
    );
  if ('problem' in stage)
    return (
      <Dialog
        key="failed"
        title="The journal was not repaired"
        description="It is as it was."
        onClose={startOver}
      >
        <Callout {...stage.problem} />
      </Dialog>
    );
  const [first = '', ...rest] = describeRepair(stage.report);
  return (
    <Dialog key="done" title={titleOf(stage.report)} description={first} onClose={startOver}>
      {rest.map((line) => (
        <p key={line} className="repair-line">
          {line}
        </p>
      ))}
    </Dialog>
  );
}
