import { GitCompareArrows } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { dollars } from '@domain/run/usage';
import { intervalInWords, modelsInWords, tallyInWords } from '@domain/scores/words';
import type { Score } from '@protocol/views/scores';
import { useCall } from '../../../bridge/use-call';
import { useTeamPath } from '../../../entities/team/store';
import { Button } from '../../../ui/controls/button';
import { Sheet } from '../../../ui/overlays/sheet';
import { Pending } from '../../../ui/states';
import { TableHead } from '../../../ui/table-head';
import { duration, when } from '../../../ui/text/format';
import { ScoreChart } from './chart';
import { CaseChanges } from './comparison';
import './history.css';

const SHOWN = 30;
const REST_MS = 500;

const titleOf = (score: Score): string =>
  `${score.version} on ${modelsInWords(score)}: ${tallyInWords(score)}`;

function CompareSheet({
  before,
  after,
  onClose,
}: {
  before: Score;
  after: Score;
  onClose: () => void;
}): ReactElement {
  const order = { team_path: useTeamPath(), before: before.score_id, after: after.score_id };
  const { value, problem } = useCall('check.compare', order);
  return (
    <Sheet title="Compare scores" wide onClose={onClose}>
      <div className="trials pane-body stack">
        {value ? (
          <CaseChanges comparison={value} titles={[titleOf(before), titleOf(after)]} onLeave={onClose} />
        ) : (
          <Pending problem={problem} />
        )}
      </div>
    </Sheet>
  );
}

/** The team's live scores, newest first. The last two are ticked, until the user ticks others. */
export function ScoreHistory(): ReactElement | null {
  const { value: all = [] } = useCall('check.scores', { team_path: useTeamPath() }, 'checks', REST_MS);
  const scores = all.filter(({ offline, total }) => !offline && total > 0).slice(0, SHOWN);
  const [ticked, setTicked] = useState<number[]>();
  const [isComparing, setComparing] = useState(false);
  if (scores.length === 0) return null;
  const picked = ticked ?? scores.slice(0, 2).map(({ score_id }) => score_id);
  const [after, before] = scores.filter(({ score_id }) => picked.includes(score_id));
  const tick = (id: number, on: boolean): void =>
    setTicked(on ? [...picked.slice(-1), id] : picked.filter((one) => one !== id));

  return (
    <section className="score-history" aria-label="History">
      <header className="row">
        <h2 className="grow">History</h2>
        <Button Icon={GitCompareArrows} disabled={!before} onClick={() => setComparing(true)}>
          Compare the two ticked
        </Button>
      </header>
      <ScoreChart scores={scores.toReversed()} picked={picked} />
      <table className="data-table" aria-label="Scores">
        <TableHead columns={['When', 'Version', 'Model', 'Passed', '95% interval', 'Time and cost']} />
        <tbody>
          {scores.map((score) => {
            const { score_id, at, version, state, model_judged, milliseconds, cost } = score;
            const notes = [state !== 'done' && state, model_judged > 0 && `${model_judged} model-judged`];
            const passed = [tallyInWords(score), ...notes].filter(Boolean).join(', ');
            return (
              <tr key={score_id}>
                <th scope="row">
                  <label className="row">
                    <input
                      type="checkbox"
                      checked={picked.includes(score_id)}
                      onChange={({ target }) => tick(score_id, target.checked)}
                    />
                    {when(at)}
                  </label>
                </th>
                <td>{version}</td>
                <td title={modelsInWords(score)}>{modelsInWords(score)}</td>
                <td title={passed}>{passed}</td>
                <td>{intervalInWords(score)}</td>
                <td>{[duration(milliseconds), ...(cost === null ? [] : [dollars(cost)])].join(' · ')}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {isComparing && before && after && (
        <CompareSheet before={before} after={after} onClose={() => setComparing(false)} />
      )}
    </section>
  );
}
