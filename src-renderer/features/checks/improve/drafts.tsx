import { Trash } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { shortName } from '@domain/providers';
import type { Output } from '@protocol/api';
import { LEAST_CASES } from '@protocol/views/improvement';
import { api } from '../../../bridge/api';
import { base64Of } from '../../../bridge/base64';
import { teamPath } from '../../../entities/team/store';
import { Button, IconButton } from '../../../ui/controls/button';
import { TextBox } from '../../../ui/controls/fields';
import { Working } from '../../../ui/looks/working';
import { Callout } from '../../../ui/states';
import { counted } from '../../../ui/text/format';
import { useAction } from '../../../ui/use-action';
import { showAddCases } from '../store';

const TICKET = 'draft-cases';

/** For a team with too few cases. What a model drafts is saved only once the user has read it. */
export function Drafts({ cases }: { cases: number }): ReactElement {
  const [drafted, setDrafted] = useState<Output<'improve.draft'>>();
  const { problem, busy, run } = useAction();
  const count = LEAST_CASES - cases;
  useEffect(() => () => void api.call('cancel', { ticket: TICKET }), []);

  const draft = async (): Promise<void> =>
    setDrafted(await api.call('improve.draft', { team_path: teamPath(), count, ticket: TICKET }));
  async function keep({ check, rows }: Output<'improve.draft'>): Promise<void> {
    const file = new File(
      rows.map((row) => `${JSON.stringify(row)}\n`),
      'model-labelled.jsonl',
    );
    await api.call('check.add', {
      team_path: teamPath(),
      check,
      cases: { file_name: file.name, base64: await base64Of(file) },
    });
    setDrafted(undefined);
  }
  if (!drafted)
    return (
      <>
        <p>
          The team has {counted(cases, 'case')}, and a search needs at least {LEAST_CASES}. With 30 or more, a
          small gain can be told from chance.
        </p>
        <div className="row">
          <Button look="primary" onClick={showAddCases}>
            Add cases…
          </Button>
          <Button disabled={busy} onClick={() => run(draft)}>
            Have a model draft {count}
          </Button>
          {busy && <Working label="Drafting" />}
        </div>
        {problem && <Callout {...problem} />}
      </>
    );
  const { rows, model } = drafted;
  const setRows = (next: typeof rows): void => setDrafted({ ...drafted, rows: next });
  return (
    <>
      <p>
        {shortName(model)} wrote these, and may be wrong. Correct or remove them. They are saved as
        model-labelled.
      </p>
      <p className="faint">Each row has: {Object.keys(rows[0] ?? {}).join(', ')}.</p>
      {rows.map((row, at) => (
        <div key={at} className="row drafted-case">
          {Object.entries(row).map(([column, value]) => (
            <TextBox
              key={column}
              multiline
              aria-label={`${column} of case ${at + 1}`}
              title={column}
              value={value}
              onText={(text) => setRows(rows.with(at, { ...row, [column]: text }))}
            />
          ))}
          <IconButton
            label={`Remove case ${at + 1}`}
            Icon={Trash}
            onClick={() => setRows(rows.toSpliced(at, 1))}
          />
        </div>
      ))}
      {problem && <Callout {...problem} />}
      <div className="row">
        <Button look="primary" disabled={busy || rows.length === 0} onClick={() => run(() => keep(drafted))}>
          Keep {counted(rows.length, 'case')}
        </Button>
        <Button onClick={() => setDrafted(undefined)}>Discard</Button>
      </div>
    </>
  );
}
