import { ChevronRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Task } from '@domain/run/task';
import type { Decision } from '@protocol/events/approval';
import type { RunStatus } from '@protocol/events/events';
import type { Step, ToolInput } from '@protocol/events/step';
import type { Activity } from '../../state/activity';
import { oneLine } from '../../ui/format';
import { Json } from '../../ui/markdown';
import { PhaseStatus } from '../../ui/phase';
import { SkillIcon } from '../../ui/skill';
import { CommandResult, SkillResult } from '../../ui/skill-result';
import { Callout } from '../../ui/states';
import { PreviewBody } from './approval';
import { ShowInTimeline, useIsStepPicked } from './linked';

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

function standingOf({ outcome, approval }: Step, task: Task, status: RunStatus): Activity {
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

/** The argument that says most about a call. */
function gistOf({ input: { arguments: given }, approval }: SkillStep): string {
  if (approval?.preview.format === 'command') return approval.preview.body;
  if (typeof given !== 'object' || given === null) return '';
  const named = new Map<string, unknown>(Object.entries(given));
  const values = [...['query', 'url', 'command', 'path'].map((key) => named.get(key)), ...named.values()];
  return values.find((value) => typeof value === 'string') ?? '';
}

export function SkillCall({
  runId,
  step,
  task,
  status,
}: {
  runId: string;
  step: SkillStep;
  task: Task;
  status: RunStatus;
}): ReactElement {
  const [open, setOpen] = useState(false);
  const { input, outcome, approval } = step;
  const isPicked = useIsStepPicked(task, step.id);
  return (
    <li className="skill-call">
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary data-picked={isPicked}>
          <ChevronRight className="chevron" />
          <SkillIcon name={input.name} />
          <code className="clip">{input.by_engine ? 'verify' : input.name}</code>
          <span className="faint clip grow">{oneLine(gistOf(step))}</span>
          <PhaseStatus {...standingOf(step, task, status)} />
        </summary>
        {open && (
          <div className="ask-body stack">
            {approval ? <PreviewBody preview={approval.preview} /> : <Json value={input.arguments ?? {}} />}
            {approval?.decision && <p className="field-note">{DECIDED[approval.decision]}</p>}
            {outcome?.kind === 'result' && <SkillResult result={outcome.result} />}
            {outcome?.kind === 'error' && outcome.problem.code !== 'denied' && (
              <Callout {...outcome.problem} />
            )}
            <ShowInTimeline runId={runId} seq={step.seq} />
          </div>
        )}
      </details>
    </li>
  );
}
