import { History, ListChecks, Play, Plus, Sparkles } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { api } from '../../bridge/api';
import { answerOf } from '../../bridge/use-call';
import { useShownRun } from '../../entities/chat/store';
import { teamPath, useTeamPath } from '../../entities/team/store';
import { useCommands } from '../../entities/window/commands';
import { showPanel } from '../../entities/window/selection';
import { AddCases } from './add-cases';
import { Editor } from './editor';
import { ImproveSheet } from './improve/sheet';
import { LiveDialog } from './live';
import { ReportDialog } from './report';
import { askLive, runChecks, saveAsCheck, showAddCases, showImprove, useChecks } from './store';

/** With no checks, their tab says how to make one. */
async function withAllChecks(run: (ids: string[]) => unknown, onlyRecorded = false): Promise<void> {
  showPanel('checks');
  const ids = (await api.call('check.list', { team_path: teamPath() })).flatMap(({ id, recorded }) =>
    recorded || !onlyRecorded ? id : [],
  );
  if (ids.length > 0) await run(ids);
}

/** The dialogs, and the commands for checks. */
export function CheckDialogs(): ReactElement | null {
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
      run: () => withAllChecks((ids) => runChecks({ ids, columns: [{ offline: true }], times: 1 }), true),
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
    {
      id: 'check.cases',
      label: 'Add cases…',
      group: 'Checks',
      Icon: Plus,
      words: 'test spreadsheet',
      disabled: cannotRun,
      run: showAddCases,
    },
    {
      id: 'check.improve',
      label: 'Improve the team…',
      group: 'Checks',
      Icon: Sparkles,
      words: 'optimise',
      disabled: cannotRun,
      run: showImprove,
    },
  ]);
  // A team that cannot run says so elsewhere.
  useEffect(() => void (path && answerOf(api.call('check.resume', { team_path: path }))), [path]);
  const { shown } = useChecks();
  if (!shown) return null;
  if (shown.type === 'edit') return <Editor editing={shown.editing} />;
  if (shown.type === 'live') return <LiveDialog ids={shown.ids} />;
  if (shown.type === 'report') return <ReportDialog {...shown} />;
  return shown.type === 'cases' ? <AddCases /> : <ImproveSheet />;
}
