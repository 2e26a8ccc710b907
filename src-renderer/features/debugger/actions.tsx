// The debugger's buttons in the timeline.
import { GitBranch, GitCompareArrows } from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunSummary } from '@protocol/events/events';
import { useCall } from '../../bridge/use-call';
import { titleOfRun } from '../../entities/run/title';
import type { Moment } from '../../entities/window/selection';
import { Button, IconButton } from '../../ui/controls/button';
import { Menu, MenuItem, MenuNote } from '../../ui/overlays/menu';
import { when } from '../../ui/text/format';
import { RUNS_OFFERED } from './compare-sheet';
import { showSheet } from './store';

export function ForkButton({ runId, seq }: Moment): ReactElement {
  return (
    <Button
      look="quiet"
      Icon={GitBranch}
      aria-label="Fork from here"
      onClick={() => showSheet({ type: 'fork', runId, seq })}
    >
      Fork
    </Button>
  );
}

function OtherRuns({ run }: { run: RunSummary }): ReactElement {
  const { value, problem } = useCall('run.list', { limit: RUNS_OFFERED });
  const relationOf = (other: RunSummary): string | undefined => {
    if (other.run_id === run.forked_from?.run_id) return 'Its origin';
    return other.forked_from?.run_id === run.run_id ? 'Its fork' : undefined;
  };
  const others = (value ?? [])
    .filter(({ run_id, team_path }) => run_id !== run.run_id && team_path === run.team_path)
    .toSorted((a, b) => Number(!relationOf(a)) - Number(!relationOf(b)));
  // The earlier of the two stands on the left.
  const compare = (other: RunSummary): void => {
    const [a, b] = other.started_at <= run.started_at ? [other, run] : [run, other];
    showSheet({ type: 'compare', a: a.run_id, b: b.run_id });
  };
  return (
    <>
      <MenuNote>
        {problem?.message ??
          (value && others.length === 0 ? 'This team has no other run yet.' : 'Compare with')}
      </MenuNote>
      {others.map((other) => (
        <MenuItem
          key={other.run_id}
          label={titleOfRun(other)}
          detail={relationOf(other) ?? when(other.started_at)}
          onSelect={() => compare(other)}
        />
      ))}
    </>
  );
}

export function CompareMenu({ run }: { run: RunSummary }): ReactElement {
  return (
    <Menu align="end" trigger={<IconButton label="Compare with another run" Icon={GitCompareArrows} />}>
      <OtherRuns run={run} />
    </Menu>
  );
}
