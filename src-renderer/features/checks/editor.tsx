import { History, ListChecks, Play } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { nameOf } from '@domain/team/agents';
import { type Check, Expectations, type Hop } from '@protocol/team/checks';
import { api } from '../../bridge/api';
import { useShownRun } from '../../entities/chat/store';
import { agentOf, patched, unlessEmpty } from '../../entities/team/edits';
import { teamPath, useTeam, useTeamPath } from '../../entities/team/store';
import { useCommands } from '../../entities/window/commands';
import { showPanel } from '../../entities/window/selection';
import { LinesField, NumberField, Select, TextField, fieldsOf } from '../../ui/controls/fields';
import { Dialog } from '../../ui/overlays/dialog';
import { toast } from '../../ui/overlays/toasts';
import { LiveDialog } from './live';
import { type Editing, askLive, runChecks, saveAsCheck, useChecks } from './store';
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

function Editor({ editing }: { editing: Editing }): ReactElement {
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
      onClose={() => useChecks.setState({ editing: null })}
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

/** With no checks, their tab says how to make one. */
async function withAllChecks(run: (ids: string[]) => unknown): Promise<void> {
  showPanel('checks');
  const ids = (await api.call('check.list', { team_path: teamPath() })).map(({ id }) => id);
  if (ids.length > 0) await run(ids);
}

/** The dialogs, and the commands for checks. */
export function CheckEditor(): ReactElement | null {
  const run = useShownRun();
  const path = useTeamPath();
  const cannotRun = path === '';
  useCommands([
    {
      id: 'check.save',
      label: 'Save as check…',
      group: 'Checks',
      Icon: ListChecks,
      words: 'test',
      disabled: run?.status !== 'completed',
      run: () => run && saveAsCheck(run.run_id),
    },
    {
      id: 'check.offline',
      label: 'Run checks offline',
      group: 'Checks',
      Icon: History,
      words: 'test',
      disabled: cannotRun,
      run: () => withAllChecks((ids) => runChecks({ ids, columns: [{ offline: true }], times: 1 })),
    },
    {
      id: 'check.live',
      label: 'Run checks live…',
      group: 'Checks',
      Icon: Play,
      words: 'test',
      disabled: cannotRun,
      run: () => withAllChecks(askLive),
    },
  ]);
  const editing = useChecks((store) => store.editing);
  const live = useChecks((store) => store.live);
  if (live) return <LiveDialog ids={live} onClose={() => useChecks.setState({ live: null })} />;
  return editing && <Editor editing={editing} />;
}
