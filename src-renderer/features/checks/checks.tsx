import { ListChecks } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCall } from '../../bridge/use-call';
import { useShownRun } from '../../state/chat';
import { saveAsCheck } from '../../state/checks';
import { useTeamPath } from '../../state/team';
import { attempt } from '../../state/toasts';
import { Button } from '../../ui/button';
import { Callout, Empty, Loading } from '../../ui/states';
import { Table } from './table';

function NoChecks(): ReactElement {
  const run = useShownRun();
  return (
    <Empty
      Icon={ListChecks}
      title="No checks yet"
      text="Save a good run as a check. After each change to the team, see whether it still does that, and on which models."
    >
      {run?.status === 'completed' && (
        <Button onClick={() => void attempt(saveAsCheck(run.run_id))}>Save this run as a check</Button>
      )}
    </Empty>
  );
}

export function Checks(): ReactElement {
  const { value: entries, problem } = useCall(
    'check.list',
    { team_path: useTeamPath() },
    ({ type }) => type === 'checks',
  );
  if (problem)
    return (
      <Empty Icon={ListChecks} title="The checks cannot be read">
        <Callout {...problem} />
      </Empty>
    );
  if (!entries) return <Loading />;
  return entries.length > 0 ? <Table entries={entries} /> : <NoChecks />;
}
