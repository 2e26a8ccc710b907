import { Clock, Ellipsis, History, Pencil, Play, Plus, Sparkles, Square, Trash } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { CheckColumn, CheckEntry, CheckResult } from '@protocol/team/checks';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { teamPath, useTeamPath } from '../../entities/team/store';
import { Button } from '../../ui/controls/button';
import { Status } from '../../ui/looks/phase';
import { Working } from '../../ui/looks/working';
import { IconMenu, MenuItem } from '../../ui/overlays/menu';
import { toast } from '../../ui/overlays/toasts';
import { counted } from '../../ui/text/format';
import { ScoreHistory } from './history/history';
import { lookOf, rateOf, summaryOf, titleOf } from './looks';
import { askLive, runChecks, sameColumn, show, showAddCases, showImprove } from './store';
import { Trials } from './trials';
import './checks.css';

const OFFLINE: CheckColumn = { offline: true };
const REST_MS = 300;

const runOffline = (ids: string[]): Promise<void> => runChecks({ ids, columns: [OFFLINE], times: 1 });

async function remove({ id, check }: CheckEntry): Promise<void> {
  await api.call('check.remove', { team_path: teamPath(), id });
  toast({ text: `Moved "${check?.name ?? id}" to the trash in the data folder.` });
}

interface CellProps {
  result?: CheckResult;
  busy: boolean;
  onOpen: () => void;
}

function Cell({ result, busy, onOpen }: CellProps): ReactElement {
  const look = result && lookOf(result);
  const waiting = busy && result && !result.problem && result.trials.length < result.planned;
  return (
    <div className="row">
      {result && look && (
        <Button look="quiet" onClick={onOpen}>
          {result.is_current ? (
            <Status {...look} />
          ) : (
            <span title="The team, its model or the check has changed since.">
              <Status Icon={Clock} tone="slate" label={`Was ${look.label.toLowerCase()}`} />
            </span>
          )}
        </Button>
      )}
      {waiting ? <Working label="Waiting" /> : !look && <span className="faint">–</span>}
    </div>
  );
}

function Actions({ entry, busy }: { entry: CheckEntry; busy: boolean }): ReactElement {
  const { id, check } = entry;
  return (
    <IconMenu label={`Actions: ${check?.name ?? id}`} Icon={Ellipsis} align="end">
      <MenuItem icon={<History />} label="Run offline" disabled={busy} onSelect={() => runOffline([id])} />
      <MenuItem icon={<Play />} label="Run live…" disabled={busy} onSelect={() => askLive([id])} />
      <MenuItem
        icon={<Pencil />}
        label="Edit…"
        disabled={busy || !check}
        onSelect={() => check && show({ type: 'edit', editing: { id, path: entry.path, check } })}
      />
      <MenuItem icon={<Trash />} label="Remove" disabled={busy} onSelect={() => remove(entry)} />
    </IconMenu>
  );
}

export function Table({ entries }: { entries: CheckEntry[] }): ReactElement {
  const team_path = useTeamPath();
  const { value } = useCall(
    'check.results',
    { team_path },
    ({ type }) => type === 'checks' || type === 'team' || type === 'skills',
    REST_MS,
  );
  const { results: all = [], running: busy = false } = value ?? {};
  const [opened, setOpened] = useState<{ entry: CheckEntry; column: CheckColumn }>();

  const ids = entries.map(({ id }) => id);
  const recordable = entries.flatMap(({ id, recorded }) => (recorded ? id : []));
  const results = all.filter(({ id }) => ids.includes(id));
  const columns = [OFFLINE, ...results].filter(
    (one, at, list) => list.findIndex((other) => sameColumn(one, other)) === at,
  );
  const find = (id: string, column: CheckColumn): CheckResult | undefined =>
    results.find((one) => one.id === id && sameColumn(one, column));
  const shown = opened && find(opened.entry.id, opened.column);

  return (
    <div className="pane">
      <div className="checks-bar pane-bar">
        <Button
          Icon={History}
          disabled={busy || recordable.length === 0}
          onClick={() => runOffline(recordable)}
        >
          Run offline
        </Button>
        <Button Icon={Play} disabled={busy} onClick={() => askLive(ids)}>
          Run live…
        </Button>
        <Button Icon={Plus} onClick={showAddCases}>
          Add cases…
        </Button>
        <Button Icon={Sparkles} onClick={showImprove}>
          Improve…
        </Button>
        {busy && (
          <Button Icon={Square} onClick={() => api.call('check.stop', { team_path })}>
            Stop checks
          </Button>
        )}
        <span className="grow" />
        <output className="faint">{busy ? 'Running' : counted(entries.length, 'check')}</output>
      </div>
      <div className="pane-body">
        <table
          className="data-table checks"
          aria-label="Checks"
          style={{ minWidth: 400 + 148 * columns.length }}
        >
          <thead>
            <tr>
              <th>Check</th>
              <th>Expects</th>
              {columns.map((column, at) => (
                <th key={at} className="result" title={titleOf(column)}>
                  {titleOf(column)}
                </th>
              ))}
              <th className="more">
                <span className="unseen">Actions</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {entries.map((entry) => {
              const { id, check, problem, rows } = entry;
              const expects =
                check && !problem
                  ? summaryOf(check.expect)
                  : problem?.message.replace(`${entry.path}:`, 'Line ');
              return (
                <tr key={id}>
                  <th scope="row" title={check?.input}>
                    {check?.name ?? id}
                    {rows !== undefined && (
                      <span className="faint">
                        {' '}
                        · {counted(rows, check?.model_labelled ? 'model-labelled case' : 'case')}
                      </span>
                    )}
                  </th>
                  <td title={expects} data-broken={problem !== undefined}>
                    {expects}
                  </td>
                  {columns.map((column, at) => (
                    <td key={at}>
                      <Cell
                        result={find(id, column)}
                        busy={busy}
                        onOpen={() => setOpened({ entry, column })}
                      />
                    </td>
                  ))}
                  <td className="more">
                    <Actions entry={entry} busy={busy} />
                  </td>
                </tr>
              );
            })}
          </tbody>
          {entries.length > 1 && results.length > 0 && (
            <tfoot>
              <tr>
                <th scope="row" colSpan={2}>
                  Pass rate
                </th>
                {columns.map((column, at) => {
                  const trials = results
                    .filter((one) => sameColumn(one, column) && one.is_current)
                    .flatMap((one) => one.trials);
                  return <td key={at}>{trials.length > 0 ? rateOf(trials) : '–'}</td>;
                })}
              </tr>
            </tfoot>
          )}
        </table>
        <ScoreHistory />
      </div>
      {shown && (
        <Trials
          name={opened.entry.check?.name ?? shown.id}
          result={shown}
          onClose={() => setOpened(undefined)}
        />
      )}
    </div>
  );
}
