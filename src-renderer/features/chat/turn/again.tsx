// Asking again, with the same message or a changed one. Each is a fork, so the first answer stays in its own chat.
import { Pencil, RefreshCw } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { joinMessage, splitMessage } from '@domain/files/attached';
import type { RunState } from '@domain/run/run-state';
import type { RunSummary } from '@protocol/events/events';
import { openFork } from '../../../entities/chat/store';
import { requireSaved } from '../../../entities/team/store';
import { Button, IconButton } from '../../../ui/controls/button';
import { Form, TextBox } from '../../../ui/controls/fields';
import { orToast } from '../../../ui/overlays/toasts';
import type { InRun } from './in-run';
import { UserMessage } from './user-message';

const canAskAgain = (run: RunSummary, state: RunState | undefined): boolean =>
  run.ended_at !== null && state?.root !== undefined && !state.start.imported && !state.start.visit;

/** The fork has the team's present instructions and models, which is what a second try is often for. */
async function askAgain({ run: { run_id, to }, state }: InRun, text?: string): Promise<void> {
  await requireSaved();
  const intervention = text === undefined ? undefined : { action: 'send' as const, to, text };
  await openFork({ run_id, seq: state.root?.seq ?? 1, intervention, current_team: true });
}

export function AnswerAgain(inRun: InRun): ReactElement | null {
  if (!canAskAgain(inRun.run, inRun.state) || inRun.run.answer === null) return null;
  return <IconButton label="Answer again, in a fork" Icon={RefreshCw} onClick={() => askAgain(inRun)} />;
}

/** The message that began a run. */
export function Request({
  run,
  state,
  picked,
}: {
  run: RunSummary;
  state?: RunState;
  picked: boolean;
}): ReactElement {
  const { words, files } = splitMessage(run.prompt);
  const [typed, setTyped] = useState<string>();
  const [wasEdited, setWasEdited] = useState(false);
  function cancel(): void {
    setTyped(undefined);
    setWasEdited(true);
  }
  if (typed === undefined || !state)
    return (
      <div className="said">
        {canAskAgain(run, state) && (
          <IconButton
            label="Edit the message"
            Icon={Pencil}
            autoFocus={wasEdited}
            onClick={() => setTyped(words)}
          />
        )}
        <UserMessage runId={run.run_id} message={run.prompt} picked={picked} />
      </div>
    );
  const text = joinMessage(typed.trim(), files);
  const submit = (): void => void (text && orToast(askAgain({ run, state }, text)));
  return (
    <Form
      className="said-again stack"
      onSubmit={submit}
      onKeyDown={({ key }) => key === 'Escape' && cancel()}
    >
      <TextBox
        multiline
        autoFocus
        aria-label="Changed message"
        value={typed}
        onText={setTyped}
        onSend={submit}
      />
      <div className="row">
        <span className="faint grow">A fork works on a copy of the files.</span>
        <Button onClick={cancel}>Cancel</Button>
        <Button type="submit" look="primary" disabled={!text}>
          Send in a fork
        </Button>
      </div>
    </Form>
  );
}
