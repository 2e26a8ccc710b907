import { ChevronLeft, ChevronRight, TriangleAlert } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { ANSWER, fieldsOfResult } from '@domain/features/batch-results';
import { namesIn } from '@domain/prompt-fields';
import { dollars } from '@domain/run/usage';
import { clipped } from '@domain/words/figures';
import type { Batch, BatchRow, RowState } from '@protocol/views/batch';
import { useCall } from '../../bridge/use-call';
import { type Activity, RUN_ACTIVITIES } from '../../entities/run/activity';
import { Button, IconButton } from '../../ui/controls/button';
import { Select } from '../../ui/controls/fields';
import { PhaseStatus } from '../../ui/looks/phase';
import { Pending } from '../../ui/states';
import { inWords } from '../../ui/text/data';
import { REST_MS } from './actions';

const PAGE = 100;
const MOST_FIELDS = 12;
const FILTERS = [
  ['started', 'Under way'],
  ['completed', 'Done'],
  ['failed', 'Failed'],
] as const;
const STATES: Record<RowState, Activity> = {
  ...RUN_ACTIVITIES,
  waiting: { phase: 'idle', label: 'To do' },
  needs_you: { phase: 'asking', label: 'Needs you' },
};

function Cell({ value }: { value: unknown }): ReactElement {
  const text = inWords(value);
  return <td title={clipped(text, 1000)}>{clipped(text)}</td>;
}

interface RowProps {
  row: BatchRow;
  inputs: string[];
  fields: string[];
  onOpen: (runId: string) => unknown;
}

function Row({ row: { row, input, state, run_id, result }, inputs, fields, onOpen }: RowProps): ReactElement {
  const values = result && fieldsOfResult(result);
  const warnings = result?.warnings.map(({ message }) => message).join(' ');
  return (
    <tr>
      <th scope="row">
        <Button
          look="quiet"
          aria-label={`Open row ${row}`}
          disabled={!run_id}
          onClick={() => run_id && onOpen(run_id)}
        >
          {row}
        </Button>
      </th>
      <td title={warnings}>
        <span className="row">
          <PhaseStatus {...STATES[state]} />
          {warnings && <TriangleAlert className="batch-warning" aria-label={warnings} />}
        </span>
      </td>
      {inputs.map((name) => (
        <Cell key={name} value={input[name]} />
      ))}
      {result?.error ? (
        <td colSpan={fields.length} className="batch-error" title={result.error.message}>
          {result.error.message}
        </td>
      ) : (
        fields.map((name) => <Cell key={name} value={values?.get(name)} />)
      )}
      <td>
        {result &&
          (result.usage.cost === null
            ? `${(result.usage.input_tokens + result.usage.output_tokens).toLocaleString('en')} tokens`
            : dollars(result.usage.cost))}
      </td>
    </tr>
  );
}

export function RowTable({ batch, onOpen }: { batch: Batch; onOpen: RowProps['onOpen'] }): ReactElement {
  const { batch_id, counts, columns, prompt } = batch;
  const [only, setOnly] = useState<(typeof FILTERS)[number][0]>();
  const [wanted, setPage] = useState(0);
  const total = counts[only ?? 'all'];
  const page = Math.min(wanted, Math.max(0, Math.ceil(total / PAGE) - 1));
  const offset = page * PAGE;
  const { value: rows, problem } = useCall(
    'batch.rows',
    { batch_id, only, offset, limit: PAGE },
    'batches',
    REST_MS,
  );

  const used = columns.filter((name) => namesIn(prompt, { [name]: '' }).found.length > 0);
  const inputs = (used.length > 0 ? used : columns.slice(0, 1)).slice(0, 3);
  const results = (rows ?? []).flatMap(({ result }) => (result ? fieldsOfResult(result) : []));
  const found = [...new Set(results.flatMap((one) => [...one.keys()]))].slice(0, MOST_FIELDS);
  const fields = found.length > 0 ? found : [ANSWER];
  const isShort = (values: unknown[]): boolean =>
    values.length > 0 && values.every((one) => inWords(one).length < 14);

  return (
    <>
      <div className="pane-body">
        {rows ? (
          <table
            className="data-table batch-rows"
            aria-label="Rows"
            style={{ minWidth: 300 + 120 * (inputs.length + fields.length) }}
          >
            <thead>
              <tr>
                <th className="number">Row</th>
                <th className="short">State</th>
                {inputs.map((name) => (
                  <th
                    key={name}
                    className={isShort(rows.map(({ input }) => input[name])) ? 'short' : undefined}
                  >
                    {name}
                  </th>
                ))}
                {fields.map((name) => (
                  <th
                    key={name}
                    className={isShort(results.map((one) => one.get(name))) ? 'short' : undefined}
                  >
                    {name}
                  </th>
                ))}
                <th className="short">Cost</th>
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <Row key={row.row} row={row} inputs={inputs} fields={fields} onOpen={onOpen} />
              ))}
            </tbody>
          </table>
        ) : (
          <Pending problem={problem} />
        )}
      </div>
      <footer className="batch-foot row">
        <Select
          aria-label="Rows to show"
          placeholder="All rows"
          options={FILTERS}
          value={only}
          onChange={(next) => (setOnly(next), setPage(0))}
        />
        <span className="faint grow">
          {total === 0
            ? 'None'
            : `${(offset + 1).toLocaleString('en')} to ${Math.min(total, offset + PAGE).toLocaleString('en')} of ${total.toLocaleString('en')}`}
        </span>
        <IconButton
          label="Earlier rows"
          Icon={ChevronLeft}
          disabled={page === 0}
          onClick={() => setPage(page - 1)}
        />
        <IconButton
          label="Later rows"
          Icon={ChevronRight}
          disabled={offset + PAGE >= total}
          onClick={() => setPage(page + 1)}
        />
      </footer>
    </>
  );
}
