import { modeOf } from '@domain/features/modes';
import { FolderInput, ListOrdered, Redo2, Undo2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { describeNotKept, describeUnmerged } from '@domain/files/versions';
import type { RunState } from '@domain/run/run-state';
import type { RunSummary } from '@protocol/events/events';
import type { ChangeStep, ChangedFile } from '@protocol/views/changes';
import { useCall } from '../../bridge/use-call';
import { type RunView, isPartial } from '../../entities/run/store';
import { FileChanges } from '../../entities/run/file-changes';
import { Button, IconButton } from '../../ui/controls/button';
import { Callout } from '../../ui/states';
import { counted, oneLine } from '../../ui/text/format';
import { type PlannedRestore, RestoreDialog } from './restore-dialog';
import './changes.css';

/** A run that goes on is asked for its changes no more often than this. */
const REST_MS = 500;
const STEPS_SHOWN = 30;

/** Undefined while the run goes on, when nothing can be taken back. */
type Ask = ((title: string, request: Omit<PlannedRestore['request'], 'run_id'>) => void) | undefined;

function Files({ files, step, ask }: { files: ChangedFile[]; step?: number; ask: Ask }): ReactElement {
  return (
    <FileChanges
      label={step ? `Files of step ${step}` : 'Changed files'}
      files={files}
      opened={!step && files.length <= 2 && !files.some(({ undone }) => undone)}
      lookOf={({ path, undone, obstacle }) => ({
        label: undone ? 'Undone' : undefined,
        muted: undone,
        note: obstacle,
        action: ask && (
          <IconButton
            label={`${undone ? 'Redo' : 'Undo'} ${path}`}
            Icon={undone ? Redo2 : Undo2}
            onClick={() =>
              undone
                ? ask(`Redo the changes to ${path}?`, { action: 'redo', paths: [path] })
                : ask(`Undo the changes to ${path}?`, { action: 'undo', paths: [path], step })
            }
          />
        ),
      })}
    />
  );
}

function Steps({ steps, state, ask }: { steps: ChangeStep[]; state: RunState; ask: Ask }): ReactElement {
  const [shown, setShown] = useState(STEPS_SHOWN);
  return (
    <>
      {steps.slice(0, shown).map(({ step, agent_id, title, files }) => (
        <section key={step} className="change-step" role="group" aria-label={`Step ${step}`}>
          <header className="row">
            <span className="faint">
              {step}. {state.nameOf(agent_id)}
            </span>
            <code className="clip grow" title={title}>
              {oneLine(title)}
            </code>
            {ask && files.some(({ undone }) => !undone) && (
              <Button look="quiet" onClick={() => ask(`Undo step ${step}?`, { action: 'undo', step })}>
                Undo step
              </Button>
            )}
          </header>
          <Files files={files} step={step} ask={ask} />
        </section>
      ))}
      {steps.length > shown && (
        <Button look="quiet" onClick={() => setShown(shown + STEPS_SHOWN)}>
          {counted(steps.length - shown, 'more step')}
        </Button>
      )}
    </>
  );
}

interface CopyNoteProps {
  copy: { folder?: string; can_apply: boolean; applied: boolean };
  /** Where the changes are, until they are applied. */
  text: string;
  ask: Ask;
}

function CopyNote({ copy, text, ask }: CopyNoteProps): ReactElement {
  return (
    <footer className="row">
      <p className="faint grow" title={copy.folder}>
        {copy.applied && !copy.can_apply ? 'Applied to the real folder' : text}
      </p>
      {ask && copy.applied && (
        <Button look="quiet" onClick={() => ask('Take the applied changes back?', { action: 'unapply' })}>
          Take back
        </Button>
      )}
      {ask && copy.can_apply && (
        <Button
          Icon={FolderInput}
          onClick={() => ask('Apply these changes to the real folder?', { action: 'apply' })}
        >
          Apply
        </Button>
      )}
    </footer>
  );
}

function Card({ run: { run_id, status }, state }: { run: RunSummary; state: RunState }): ReactElement | null {
  const { value: changes, problem } = useCall(
    'changes.list',
    { run_id },
    (notice) => notice.type === 'changes' || (notice.type === 'run' && notice.run.run_id === run_id),
    status === 'running' ? REST_MS : 0,
  );
  const [bySteps, setBySteps] = useState(false);
  const [planned, setPlanned] = useState<PlannedRestore>();
  if (!changes) return problem && problem.code !== 'not_found' ? <Callout {...problem} /> : null;
  const { files, steps, not_kept, can_redo, copy, unmerged, note } = changes;
  if (steps.length === 0 && !unmerged && !copy?.can_apply && !copy?.applied)
    return note ? <p className="faint">{note}</p> : null;
  const ask: Ask =
    status === 'running'
      ? undefined
      : (title, request) => setPlanned({ title, request: { run_id, ...request } });
  const isAboutReal = planned?.request.action === 'apply' || planned?.request.action === 'unapply';
  const folder = copy ? (isAboutReal ? copy.of : `this run’s copy of ${copy.of}`) : state.start.workspace;
  return (
    <section className="changes box" role="group" aria-label="Changes">
      <header className="row">
        <h3 className="grow">{counted(files.length, 'file')} changed</h3>
        {steps.length > 1 && (
          <IconButton
            label={bySteps ? 'Show by file' : 'Show by step'}
            Icon={ListOrdered}
            aria-pressed={bySteps}
            onClick={() => setBySteps(!bySteps)}
          />
        )}
        {ask && can_redo && (
          <Button
            look="quiet"
            Icon={Redo2}
            onClick={() => ask('Take the last undo back?', { action: 'redo' })}
          >
            Redo
          </Button>
        )}
        {ask && files.some(({ undone }) => !undone) && (
          <Button Icon={Undo2} onClick={() => ask('Undo this run’s changes?', { action: 'undo' })}>
            Undo all
          </Button>
        )}
      </header>
      {ask && [state.start.mode, modeOf(state)].includes('free') && files.some(({ undone }) => !undone) && (
        <p className="faint">The team worked freely. Review its changes, and undo what you do not want.</p>
      )}
      {bySteps ? <Steps steps={steps} state={state} ask={ask} /> : <Files files={files} ask={ask} />}
      {not_kept.length > 0 && <p className="faint">{describeNotKept(not_kept)}</p>}
      {copy && <CopyNote copy={copy} text="In a copy of the folder" ask={ask} />}
      {unmerged && <CopyNote copy={unmerged} text={describeUnmerged(unmerged.paths)} ask={ask} />}
      {planned && <RestoreDialog {...planned} folder={folder} onClose={() => setPlanned(undefined)} />}
    </section>
  );
}

/** What a run did to the user's files. The engine is asked only about a run that may have changed one. */
export function Changes({ run, view }: { run: RunSummary; view: RunView }): ReactElement | null {
  const { state, events } = view;
  const mayHaveChanged =
    isPartial(view) ||
    events.some(
      (event) =>
        (event.type === 'effect_started' && event.effect !== 'read') ||
        (event.type === 'step_finished' && event.outcome.kind === 'result' && event.outcome.files),
    );
  return state && mayHaveChanged ? <Card run={run} state={state} /> : null;
}
