import { FileSpreadsheet } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { asText } from '@domain/messages';
import { CHECK_VERSION, type Expectations } from '@protocol/team/checks';
import type { Team } from '@protocol/team/team';
import type { CaseTable } from '@protocol/views/scores';
import { api } from '../../bridge/api';
import { base64Of } from '../../bridge/base64';
import { teamPath, useTeam } from '../../entities/team/store';
import { showPanel } from '../../entities/window/selection';
import { SelectField } from '../../ui/controls/fields';
import { FileButton } from '../../ui/controls/files';
import { Dialog } from '../../ui/overlays/dialog';
import { counted, oneLine } from '../../ui/text/format';
import { closeShown } from './store';

const FIELD = 'field ';

interface Chosen {
  file: { file_name: string; base64: string };
  table: CaseTable;
  request?: string;
  expected?: string;
  way?: string;
}

const outputFields = ({ agents }: Team): string[] => [
  ...new Set(agents.flatMap(({ output }) => Object.keys(Object(output?.properties)))),
];

function expectationsOf(way: string, column: string): Expectations {
  const cell = `{${column}}`;
  if (way.startsWith(FIELD)) return { output: { [way.slice(FIELD.length)]: cell } };
  if (way === 'equals') return { matches: String.raw`^[\s"'“*]*${cell}[\s"'”*.!。]*$` };
  return way === 'judge' ? { judge: `The answer agrees with this: ${cell}` } : { contains: [cell] };
}

/** The longest text is likely the request, and the last other column what it should give. */
function guessed({ columns, first }: CaseTable, fields: string[]): Omit<Chosen, 'file' | 'table'> {
  const [request] = columns.toSorted((a, b) => asText(first[b] ?? '').length - asText(first[a] ?? '').length);
  const fieldOf = (column?: string) => fields.find((field) => field.toLowerCase() === column?.toLowerCase());
  const others = columns.filter((column) => column !== request);
  const expected = others.find(fieldOf) ?? others.at(-1);
  return { request, expected, way: fieldOf(expected) ? FIELD + fieldOf(expected) : 'contains' };
}

export function AddCases(): ReactElement {
  const fields = outputFields(useTeam((store) => store.team));
  const [chosen, setChosen] = useState<Chosen>();
  const { table, request, expected, way } = chosen ?? {};

  async function read([one]: [File, ...File[]]): Promise<void> {
    const file = { file_name: one.name, base64: await base64Of(one) };
    const found = await api.call('check.preview_cases', file);
    setChosen({ file, table: found, ...guessed(found, fields) });
  }
  async function save(): Promise<void> {
    if (!chosen || !expected || !way) return;
    const name = chosen.file.file_name.replace(/\.\w+$/, '').slice(0, 200);
    const check = {
      version: CHECK_VERSION,
      name,
      input: `{${request}}`,
      expect: expectationsOf(way, expected),
    } as const;
    await api.call('check.add', { team_path: teamPath(), check, cases: chosen.file });
    showPanel('checks');
  }
  const column = (key: 'request' | 'expected') => ({
    options: table?.columns.map((name) => [name, name] as const) ?? [],
    value: chosen?.[key],
    note: `First row: ${oneLine(asText(table?.first[chosen?.[key] ?? ''] ?? ''))}`,
    onChange: (name?: string) => chosen && setChosen({ ...chosen, [key]: name }),
  });
  return (
    <Dialog
      title="Add cases"
      description="Each row of a CSV, Excel or JSONL file is a request, with what its answer should be."
      action={{
        label: `Add ${counted(table?.rows ?? 0, 'case')}`,
        disabled: !request || !expected || request === expected,
        run: save,
      }}
      onClose={closeShown}
    >
      <div className="row">
        <FileButton Icon={FileSpreadsheet} accept=".csv,.tsv,.xlsx,.jsonl" onFiles={read}>
          Choose a file…
        </FileButton>
        <span className="clip faint">{chosen?.file.file_name}</span>
      </div>
      {chosen && (
        <>
          <SelectField label="The request is in" {...column('request')} />
          <SelectField label="What is expected is in" {...column('expected')} />
          <SelectField
            label="A run passes if"
            options={[
              ['contains', 'The answer contains it'],
              ['equals', 'The answer is just that'],
              ['judge', 'A model judges that the answer agrees with it'],
              ...fields.map(
                (field) => [FIELD + field, `The output's field "${field}" has that value`] as const,
              ),
            ]}
            value={way}
            onChange={(next) => setChosen({ ...chosen, way: next })}
          />
          <p className="field-note">
            {[...chosen.table.notes, 'The file is copied beside the team’s checks.'].join(' ')}
          </p>
        </>
      )}
    </Dialog>
  );
}
