import { ListChecks, ThumbsDown } from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunSummary } from '@protocol/events/events';
import { useCall } from '../../bridge/use-call';
import { useShownRun } from '../../entities/chat/store';
import { useTeamPath } from '../../entities/team/store';
import { Button, IconButton } from '../../ui/controls/button';
import { Empty, Failure, Loading } from '../../ui/states';
import { reportRun, saveAsCheck, showAddCases } from './store';
import { Table } from './table';

function NoChecks(): ReactElement {
  const run = useShownRun();
  return (
    <Empty
      Icon={ListChecks}
      title="No checks yet"
      text="Save a good run as a check, or bring a table of cases. After each change to the team, see whether it still does that, and on which models."
    >
      {run?.status === 'completed' && (
        <Button onClick={() => saveAsCheck(run.run_id)}>Save this run as a check</Button>
      )}
      <Button onClick={showAddCases}>Add cases…</Button>
    </Empty>
  );
}

export function Checks(): ReactElement {
  const { value: entries, problem } = useCall('check.list', { team_path: useTeamPath() }, 'checks');
  if (problem) return <Failure Icon={ListChecks} title="The checks cannot be read" problem={problem} />;
  if (!entries) return <Loading />;
  return entries.length > 0 ? <Table entries={entries} /> : <NoChecks />;
}

/** For a turn's footer. */
export function CheckButtons({ run: { run_id, status } }: { run: RunSummary }): ReactElement | null {
  if (status !== 'completed' && status !== 'failed') return null;
  return (
    <>
      <IconButton label="This went wrong" Icon={ThumbsDown} onClick={() => reportRun(run_id)} />
      {status === 'completed' && (
        <IconButton label="Save as check" Icon={ListChecks} onClick={() => saveAsCheck(run_id)} />
      )}
    </>
  );
}
