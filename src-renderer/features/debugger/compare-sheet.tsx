import { ArrowLeftRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { TOTALS, headOf, namesIn } from '@domain/words/comparison';
import type { RunSummary } from '@protocol/events/events';
import type { ComparedRun, Comparison } from '@protocol/views/comparison';
import { useCall } from '../../bridge/use-call';
import { RUN_ACTIVITIES } from '../../entities/run/activity';
import { titleOfRun } from '../../entities/run/title';
import { IconButton } from '../../ui/controls/button';
import { Select } from '../../ui/controls/fields';
import { PhaseStatus } from '../../ui/looks/phase';
import { Sheet } from '../../ui/overlays/sheet';
import { Pending } from '../../ui/states';
import { counted, when } from '../../ui/text/format';
import { ComparedFiles, settles } from './compare-files';
import { ComparedRows, marked } from './compare-rows';
import { showSheet } from './store';
import './compare.css';

export const RUNS_OFFERED = 100;

const STATUS_LOOKS = { ...RUN_ACTIVITIES, completed: { phase: 'done', label: 'Completed' } } as const;

interface ChoiceProps {
  side: 'A' | 'B';
  runId: string;
  runs: RunSummary[];
  onChange: (runId: string) => void;
}

function RunChoice({ side, runId, runs, onChange }: ChoiceProps): ReactElement {
  const options = runs.map((run): [string, string] => [
    run.run_id,
    `${when(run.started_at)} · ${titleOfRun(run).slice(0, 80)}`,
  ]);
  if (!runs.some(({ run_id }) => run_id === runId)) options.unshift([runId, `Run ${runId}`]);
  return (
    <label className="row">
      <span className="compared-side">{side}</span>
      <Select
        className="grow"
        aria-label={`Run ${side}`}
        options={options}
        value={runId}
        onChange={(id = runId) => onChange(id)}
      />
    </label>
  );
}

function change(before: number, after: number): string {
  const percent = before > 0 ? Math.round((after / before - 1) * 100) : 0;
  return percent === 0 ? '' : `${percent > 0 ? '+' : '−'}${Math.abs(percent).toLocaleString('en')}%`;
}

function tokensByAgent(run: ComparedRun): string {
  const named = namesIn(run);
  return run.tokens_by_agent.map(([id, tokens]) => `${named(id)} ${tokens.toLocaleString('en')}`).join(' · ');
}

function Totals({ a, b }: Comparison): ReactElement {
  const ending = ({ run }: ComparedRun): string => run.answer ?? run.error?.message ?? 'No answer yet.';
  const answers = a.run.answer && b.run.answer ? marked(a.run.answer, b.run.answer) : [ending(a), ending(b)];
  return (
    <tbody aria-label="Totals">
      <tr>
        <th scope="row">Status</th>
        {[a, b].map(({ run }, side) => (
          <td key={side}>
            <PhaseStatus {...STATUS_LOOKS[run.status]} />
          </td>
        ))}
      </tr>
      {TOTALS.filter(({ of }) => of(a) || of(b)).map(({ label, of, value }) => (
        <tr key={label}>
          <th scope="row">{label}</th>
          <td>
            {of(a)} {label === 'Tokens' && <p className="field-note">{tokensByAgent(a)}</p>}
          </td>
          <td>
            {of(b)} <span className="faint compared-change">{change(value(a), value(b))}</span>
            {label === 'Tokens' && <p className="field-note">{tokensByAgent(b)}</p>}
          </td>
        </tr>
      ))}
      <tr>
        <th scope="row">Answer</th>
        {answers.map((answer, side) => (
          <td key={side}>
            <p className="plain-text compared-text">{answer}</p>
          </td>
        ))}
      </tr>
    </tbody>
  );
}

function findingOf({ a, b, divergence, differences }: Comparison): string {
  const [item, run] = divergence?.a ? [divergence.a, a] : [divergence?.b, b];
  if (!item) return 'The runs have the same messages and skill calls.';
  return `${counted(differences, 'difference')}. The runs diverge at ${headOf(item, namesIn(run))}.`;
}

export function CompareSheet({ a, b }: { a: string; b: string }): ReactElement {
  const { value, problem } = useCall('run.compare', { a, b }, settles(a, b));
  const recent = useCall('run.list', { limit: RUNS_OFFERED }).value ?? [];
  const known = value ? [value.a.run, value.b.run] : [];
  const runs = [...new Map([...recent, ...known].map((run) => [run.run_id, run])).values()];
  const compare = (first: string, second: string): void =>
    showSheet({ type: 'compare', a: first, b: second });
  return (
    <Sheet title="Compare runs" wide onClose={() => showSheet(null)}>
      <div className="pane-body">
        <table className="compared">
          <thead>
            <tr>
              <td>
                <IconButton label="Swap the runs" Icon={ArrowLeftRight} onClick={() => compare(b, a)} />
              </td>
              <th scope="col">
                <RunChoice side="A" runId={a} runs={runs} onChange={(id) => compare(id, b)} />
              </th>
              <th scope="col">
                <RunChoice side="B" runId={b} runs={runs} onChange={(id) => compare(a, id)} />
              </th>
            </tr>
          </thead>
          {value && (
            <>
              <Totals {...value} />
              <ComparedFiles key={`files ${a} ${b}`} a={a} b={b} />
              <tbody>
                <tr className="compared-finding">
                  <td colSpan={3}>
                    <output>{findingOf(value)}</output>
                    {value.changes.length > 0 && (
                      <p className="faint">The teams differ. {value.changes.join('; ')}.</p>
                    )}
                  </td>
                </tr>
              </tbody>
              <ComparedRows key={a + b} comparison={value} />
            </>
          )}
        </table>
        {!value && <div className="compared-wait">{<Pending problem={problem} />}</div>}
      </div>
    </Sheet>
  );
}
