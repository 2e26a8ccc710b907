import { type ReactElement, useState } from 'react';
import { isRecord } from '@domain/record';
import { nameOf } from '@domain/team/agents';
import { type Check, Expectations, type Hop } from '@protocol/team/checks';
import { api } from '../../bridge/api';
import { agentOf, patched, unlessEmpty } from '../../entities/team/edits';
import { teamPath, useTeam } from '../../entities/team/store';
import { showPanel } from '../../entities/window/selection';
import { LinesField, NumberField, Select, TextField, fieldsOf } from '../../ui/controls/fields';
import { Fold } from '../../ui/controls/fold';
import { Dialog } from '../../ui/overlays/dialog';
import { toast } from '../../ui/overlays/toasts';
import { type Editing, closeShown } from './store';
import './checks.css';

const BUDGETS = [
  ['max_tokens', 'Token limit'],
  ['max_messages', 'Message limit'],
  ['max_seconds', 'Time limit, in seconds'],
] as const;

const RULES = [
  ['asks', 'Must'],
  ['never_asks', 'Must not'],
] as const;

const keyOf = ({ from, to }: Hop): string => JSON.stringify([from, to]);

interface HopsProps {
  saved: Expectations;
  expect: Expectations;
  onChange: (change: Expectations) => void;
}

/** Each pair that the check names, or that an edge joins. */
function Hops({ saved, expect, onChange }: HopsProps): ReactElement | null {
  const team = useTeam((store) => store.team);
  const named = [...(saved.asks ?? []), ...(saved.never_asks ?? []), ...team.edges];
  const hops = new Map(named.map(({ from, to }) => [keyOf({ from, to }), { from, to }]));
  const name = (id: string): string => nameOf(agentOf(team, id));
  if (hops.size === 0) return null;

  function choose(hop: Hop, chosen: string | undefined): void {
    const listOf = (rule: 'asks' | 'never_asks'): Hop[] | undefined =>
      unlessEmpty([
        ...(expect[rule] ?? []).filter((one) => keyOf(one) !== keyOf(hop)),
        ...(rule === chosen ? [hop] : []),
      ]);
    onChange({ asks: listOf('asks'), never_asks: listOf('never_asks') });
  }
  return (
    <fieldset className="field">
      <legend>Who asks whom</legend>
      <div className="hops">
        {[...hops].map(([key, hop]) => (
          <label key={key} className="row">
            <span className="clip grow">
              {name(hop.from)} asks {name(hop.to)}
            </span>
            <Select
              placeholder="May"
              options={RULES}
              value={RULES.find(([rule]) => expect[rule]?.some((one) => keyOf(one) === key))?.[0]}
              onChange={(rule) => choose(hop, rule)}
            />
          </label>
        ))}
      </div>
    </fieldset>
  );
}

async function save(editing: Editing, check: Check): Promise<void> {
  if ('id' in editing) {
    await api.call('check.change', { team_path: teamPath(), id: editing.id, check, base: editing.check });
    return;
  }
  const { unmet } = await api.call('check.create', { run_id: editing.run_id, check });
  showPanel('checks');
  if (unmet[0]) toast({ text: `Saved, but this run fails the check. ${unmet[0]}` });
}

export function Editor({ editing }: { editing: Editing }): ReactElement {
  const [check, setCheck] = useState(editing.check);
  const { expect } = check;
  const change = (values: Expectations): void => setCheck({ ...check, expect: patched(expect, values) });
  const field = fieldsOf(expect, change);
  const isNew = 'run_id' in editing;
  return (
    <Dialog
      title={isNew ? 'Save as check' : 'Edit check'}
      description="A check sends its request in a new chat, and passes if the run does all that is set here."
      action={{ label: 'Save check', disabled: !check.name || !check.input, run: () => save(editing, check) }}
      onClose={closeShown}
    >
      <TextField label="Name" value={check.name} onChange={(name = '') => setCheck({ ...check, name })} />
      {!isNew && (
        <TextField
          label="Request"
          multiline
          value={check.input}
          onChange={(input = '') => setCheck({ ...check, input })}
        />
      )}
      <div className="field-pair">
        <LinesField label="The answer contains" placeholder="A phrase on each line" {...field('contains')} />
        <LinesField label="The answer lacks" placeholder="A phrase on each line" {...field('lacks')} />
      </div>
      <Fold summary="A rubric, files or a command">
        <div className="stack">
          <TextField
            label="A model judges that"
            multiline
            placeholder="The answer is polite, and names a date."
            {...field('judge')}
          />
          {!isRecord(expect.files) && (
            <LinesField
              label="These files exist"
              placeholder="A path on each line"
              {...field('files')}
              value={expect.files}
            />
          )}
          <TextField label="This command passes" placeholder="npm test" {...field('command')} />
        </div>
      </Fold>
      <Hops saved={editing.check.expect} expect={expect} onChange={change} />
      <div className="budgets">
        {BUDGETS.map(([key, label]) => (
          <NumberField
            key={key}
            label={label}
            placeholder="No limit"
            schema={Expectations.shape[key]}
            {...field(key)}
          />
        ))}
      </div>
      <p className="field-note">
        {isNew
          ? 'The run’s replies are saved with it, beside the team’s file, for offline runs.'
          : editing.path}
      </p>
    </Dialog>
  );
}
