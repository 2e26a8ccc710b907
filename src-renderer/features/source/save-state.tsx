import { FileExclamationPoint, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { TeamDocument } from '@protocol/api';
import type { Problem } from '@protocol/problem';
import type { TeamIssue } from '@protocol/team/team';
import { createTeam, refreshTeam } from '../../entities/navigation/open-team';
import { syncTeam, useTeam } from '../../entities/team/store';
import { showPanel } from '../../entities/window/selection';
import { Button } from '../../ui/controls/button';
import { PhaseStatus, Status } from '../../ui/looks/phase';
import { Callout, Empty, Loading } from '../../ui/states';
import { counted } from '../../ui/text/format';
import { continueInCopy, discardEdits, keepEdits, restoreVersion, useDrafts } from './store';

/** No node shows these, and what they were meant to set has no effect. */
const unknownKeysOf = ({ issues }: TeamDocument): TeamIssue[] =>
  issues.filter(({ code }) => code === 'unknown_key');

export function SaveState(): ReactElement | null {
  const { file, dirty, problem } = useTeam();
  const isStuck = useDrafts((drafts) => drafts[file?.path ?? '']?.problem !== undefined);
  if (!file) return null;
  const unknown = unknownKeysOf(file).length;
  return (
    <output className="row faint" aria-label="Save state">
      {problem || isStuck ? (
        <PhaseStatus phase="failed" label={problem ? 'Not saved' : 'YAML not saved'} />
      ) : dirty ? (
        'Saving…'
      ) : (
        'Saved'
      )}
      {unknown > 0 && (
        <Button look="quiet" onClick={() => showPanel('yaml')}>
          <Status label={`${counted(unknown, 'unknown key')}`} Icon={TriangleAlert} tone="amber" />
        </Button>
      )}
    </output>
  );
}

function RestoreButton({ problem }: { problem: Problem }): ReactElement | null {
  if (problem.code !== 'team_invalid' && problem.code !== 'not_found') return null;
  return <Button onClick={() => restoreVersion()}>Restore the last good version</Button>;
}

/** The window and the file disagree. Neither side is dropped unless the user says so. */
export function SaveBanner(): ReactElement | null {
  const { problem, dirty } = useTeam();
  if (!problem) return null;
  if (problem.code === 'conflict') {
    return (
      <Callout
        banner
        tone="amber"
        message="This team's file was changed outside the window, in a place that you edited too."
        hint="“Keep both” saves yours as a new team. “Keep mine” leaves the other as an earlier version."
      >
        <Button look="primary" onClick={() => continueInCopy()}>
          Keep both
        </Button>
        <Button onClick={() => keepEdits()}>Keep mine</Button>
        <Button onClick={() => discardEdits()}>Discard my edits</Button>
      </Callout>
    );
  }
  const kept = dirty ? 'Your edits are still in this window.' : 'The window shows the last good version.';
  return (
    <Callout banner message={problem.message} hint={`${problem.hint ?? ''} ${kept}`}>
      <Button onClick={() => void syncTeam()}>Try again</Button>
      <RestoreButton problem={problem} />
      <Button onClick={() => continueInCopy()}>Save as a new team</Button>
    </Callout>
  );
}

/** Stands in for the workspace until a team is open. */
export function NoTeam(): ReactElement {
  const unopened = useTeam((store) => store.unopened);
  if (!unopened) return <Loading />;
  return (
    <Empty
      Icon={FileExclamationPoint}
      title="This team cannot be opened"
      text="Muster has changed nothing in its file."
    >
      <Callout {...unopened.problem} />
      <div className="row">
        <Button look="primary" onClick={() => refreshTeam()}>
          Try again
        </Button>
        {unopened.path && <RestoreButton problem={unopened.problem} />}
        <Button onClick={() => createTeam()}>New team</Button>
      </div>
    </Empty>
  );
}
