import type { ReactElement } from 'react';
import { caseInWords, comparisonInWords } from '@domain/scores/words';
import type { Trial } from '@protocol/team/checks';
import type { Comparison } from '@protocol/views/scores';
import { Button } from '../../../ui/controls/button';
import { Status } from '../../../ui/looks/phase';
import { orToast } from '../../../ui/overlays/toasts';
import { TableHead } from '../../../ui/table-head';
import { VERDICTS } from '../looks';
import { showRun } from '../trials';

interface ComparisonProps {
  comparison: Comparison;
  titles: [before: string, after: string];
  /** Called once a run is on screen. */
  onLeave: () => void;
}

function Side({ trial, onLeave }: { trial: Trial; onLeave: () => void }): ReactElement {
  return (
    <td>
      <Button
        look="quiet"
        title="Show this run"
        disabled={trial.is_deleted}
        onClick={() => void orToast(showRun(trial)).then(onLeave)}
      >
        <Status {...VERDICTS[trial.verdict]} />
      </Button>
      <p>{trial.failures.join(' ')}</p>
    </td>
  );
}

/** The cases on which two scores differ, side by side. */
export function CaseChanges({ comparison, titles, onLeave }: ComparisonProps): ReactElement {
  const changes = [...comparison.broke, ...comparison.fixed];
  return (
    <>
      <p>{comparisonInWords(comparison)}</p>
      {changes.length > 0 && (
        <table className="data-table case-changes" aria-label="Cases that differ">
          <TableHead columns={['Case', ...titles]} />
          <tbody>
            {changes.map(({ case: name, before, after }) => (
              <tr key={name.key}>
                <th scope="row">{caseInWords(name)}</th>
                <Side trial={before} onLeave={onLeave} />
                <Side trial={after} onLeave={onLeave} />
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
