import { FileExclamationPoint } from 'lucide-react';
import type { ReactElement } from 'react';
import { refresh } from '../../state/connect';
import { syncTeam, useTeam } from '../../state/team';
import { continueInCopy, createTeam, discardEdits } from '../../state/teams';
import { attempt } from '../../state/toasts';
import { Button } from '../../ui/button';
import { PhaseStatus } from '../../ui/phase';
import { Callout, Empty, Loading } from '../../ui/states';

export function SaveState(): ReactElement | null {
  const { file, dirty, problem } = useTeam();
  if (!file) return null;
  return (
    <output className="row faint" aria-label="Save state">
      {problem ? <PhaseStatus phase="failed" label="Not saved" /> : dirty ? 'Saving…' : 'Saved'}
    </output>
  );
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
        message="This team's file was changed outside the window while you edited."
        hint="Keeping both saves your version as a new team, and leaves the file as it is."
      >
        <Button look="primary" onClick={() => void attempt(continueInCopy())}>
          Keep both
        </Button>
        <Button onClick={() => void attempt(discardEdits())}>Discard my edits</Button>
      </Callout>
    );
  }
  const kept = dirty ? 'Your edits are still in this window.' : 'The window shows the last good version.';
  return (
    <Callout banner message={problem.message} hint={`${problem.hint ?? ''} ${kept}`}>
      <Button onClick={() => void syncTeam()}>Try again</Button>
      <Button onClick={() => void attempt(continueInCopy())}>Save as a new team</Button>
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
        <Button look="primary" onClick={() => void attempt(refresh())}>
          Try again
        </Button>
        <Button onClick={() => void attempt(createTeam())}>New team</Button>
      </div>
    </Empty>
  );
}
