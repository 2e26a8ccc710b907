import type { ReactElement } from 'react';
import { backgroundOf, describeEnd } from '@domain/features/background';
import { withoutAttachmentFolder } from '@domain/files/attached';
import type { Task } from '@domain/run/task';
import { isVerifyStep } from '@domain/run/verify';
import { titleOfSkill } from '@domain/words/skills';
import type { Decision } from '@protocol/events/approval';
import type { BackgroundCommand } from '@protocol/events/background';
import type { RunStatus } from '@protocol/events/events';
import type { Step, ToolInput } from '@protocol/events/step';
import type { Activity } from '../../../entities/run/activity';
import { ProblemCallout } from '../../../entities/window/problem-callout';
import { Fold } from '../../../ui/controls/fold';
import { PhaseStatus } from '../../../ui/looks/phase';
import { SkillIcon } from '../../../ui/looks/skill';
import { CommandResult, SkillResult } from '../../../ui/looks/skill-result';
import { oneLine } from '../../../ui/text/format';
import { Json } from '../../../ui/text/markdown';
import { Verbatim } from '../../../ui/text/verbatim';
import { PreviewBody } from './approval';
import { LiveOutput } from './command-output';
import type { InTask } from './in-run';
import { ShowInTimeline, useIsStepPicked } from './timeline-links';

type SkillStep = Step & { input: ToolInput };

export const isSkillStep = (step: Step): step is SkillStep =>
  step.input?.kind === 'tool' && step.input.skill === true;

const DECIDED: Record<Decision, string> = {
  'allow-once': 'Allowed once.',
  'allow-always': 'Allowed always.',
  deny: 'You denied this.',
  retry: 'You had it run again after an interruption.',
  skip: 'You skipped it after an interruption.',
  supply: 'You supplied this result after an interruption.',
};

function activityOfCall({ outcome, approval }: Step, task: Task, status: RunStatus): Activity {
  if (outcome?.kind === 'error') {
    if (approval?.decision === 'deny') return { phase: 'stopped', label: 'Denied' };
    if (approval?.decision === 'skip') return { phase: 'stopped', label: 'Skipped' };
    return { phase: 'failed', label: 'Failed' };
  }
  if (outcome?.kind === 'result') {
    if (approval?.decision === 'supply') return { phase: 'done', label: 'Supplied' };
    const command = CommandResult.safeParse(outcome.result).data;
    if (command?.timed_out) return { phase: 'failed', label: 'Timed out' };
    if (command?.passed === false) return { phase: 'failed', label: 'Tests failed' };
    if (command && command.exit_code !== 0) return { phase: 'failed', label: 'Failed' };
    return { phase: 'done', label: command?.passed ? 'Passed' : 'Done' };
  }
  if (task.reply || task.held) return { phase: 'stopped', label: 'Stopped' };
  if (approval && !approval.decision) return { phase: 'asking', label: 'Waiting for you' };
  return status === 'running'
    ? { phase: 'thinking', label: 'Running' }
    : { phase: 'paused', label: 'Paused' };
}

function activityInBackground({ end }: BackgroundCommand, status: RunStatus): Activity {
  if (!end && status === 'running') return { phase: 'thinking', label: 'Running' };
  if (end?.how !== 'exited') return { phase: 'stopped', label: 'Stopped' };
  return end.exit_code === 0 ? { phase: 'done', label: 'Done' } : { phase: 'failed', label: 'Failed' };
}

function BackgroundResult({ command: { end } }: { command: BackgroundCommand }): ReactElement {
  return (
    <>
      {end?.text?.trim() && <Verbatim label="Output" text={end.text} />}
      <p className="field-note">
        {end ? `It ran in the background, and ${describeEnd(end)}.` : 'It was started in the background.'}
      </p>
    </>
  );
}

/** The argument that says most about a call. */
function gistOf({ input: { arguments: given }, approval }: SkillStep): string {
  if (approval?.preview.format === 'command') return approval.preview.body;
  if (typeof given !== 'object' || given === null) return '';
  const named = new Map<string, unknown>(Object.entries(given));
  const values = [...['query', 'url', 'command', 'path'].map((key) => named.get(key)), ...named.values()];
  const gist = values.find((value) => typeof value === 'string') ?? '';
  return gist === named.get('path') ? withoutAttachmentFolder(gist) : gist;
}

export function SkillCall({ run, state, task, step }: InTask & { step: SkillStep }): ReactElement {
  const { input, outcome, approval } = step;
  const isPicked = useIsStepPicked(task, step.id);
  const background = [...backgroundOf(state).values()].findLast(
    (one) => one.task_id === task.id && one.step_id === step.id,
  );
  const isRunning = run.status === 'running' && step.effect !== undefined && !outcome;
  const summary = (
    <>
      <SkillIcon name={input.name} />
      <span className="skill-title clip" title={input.name}>
        {isVerifyStep(step) ? 'Verify the work' : titleOfSkill(input.name)}
      </span>
      <span className="faint clip grow">{oneLine(gistOf(step))}</span>
      <PhaseStatus
        {...(background
          ? activityInBackground(background, run.status)
          : activityOfCall(step, task, run.status))}
      />
    </>
  );
  return (
    <li className="skill-call">
      <Fold summary={summary} picked={isPicked}>
        <div className="ask-body stack">
          {approval ? <PreviewBody preview={approval.preview} /> : <Json value={input.arguments ?? {}} />}
          {approval?.decision && <p className="field-note">{DECIDED[approval.decision]}</p>}
          {background ? (
            <BackgroundResult command={background} />
          ) : (
            outcome?.kind === 'result' && <SkillResult result={outcome.result} />
          )}
          {!background && step.unfinishedText && <Verbatim label="Output" text={step.unfinishedText} />}
          {outcome?.kind === 'error' && outcome.problem.code !== 'denied' && (
            <ProblemCallout {...outcome.problem} />
          )}
          <ShowInTimeline runId={run.run_id} seq={step.seq} />
        </div>
      </Fold>
      {isRunning && !background && <LiveOutput run_id={run.run_id} task_id={task.id} step_id={step.id} />}
    </li>
  );
}
