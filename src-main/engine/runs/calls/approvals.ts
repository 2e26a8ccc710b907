import { derivedId } from '../../../bus/ids';
import { problem } from '../../../domain/problem';
import type { Approval, Preview } from '../../../protocol/events/approval';
import type { ApprovalState, Step, ToolInput } from '../../../protocol/events/step';
import type { Authorization } from '../../../protocol/frames/agent';
import type { AssignedTask } from '../assigned-task';

const ASKED_AGAIN =
  'You are asked again because a file changed while you were deciding, so this is no longer what you allowed.';

/** The id follows from what is asked, so that after a restart the same question is found again, or its answer. */
export async function askPerson(
  assigned: AssignedTask,
  step: Step,
  question: Omit<Approval, 'approval_id' | 'agent_id' | 'task_id' | 'step_id'>,
): Promise<ApprovalState | undefined> {
  const { run, task } = assigned;
  const approval_id = derivedId(run.id, task.id, step.id, step.attempts, question.preview.body).slice(0, 12);
  const approval = { ...question, approval_id, agent_id: task.agentId, task_id: task.id, step_id: step.id };
  if (step.approval?.approval_id !== approval_id) run.record({ type: 'approval_requested', approval });
  return run.until(task, () => (step.approval?.decision ? step.approval : undefined));
}

export async function askAboutUnknownOutcome(
  assigned: AssignedTask,
  step: Step,
  { name, arguments: given }: ToolInput,
): Promise<Authorization> {
  const shown: Preview = step.approval?.preview ?? {
    title: `Run ${name}`,
    format: 'json',
    body: JSON.stringify(given, null, 2),
    scope: name,
  };
  const note = 'This was running when its process ended. It may or may not have had its effect.';
  const answer = await askPerson(assigned, step, {
    kind: 'unknown_outcome',
    skill: name,
    preview: { ...shown, note, unprotected: true },
  });
  if (answer?.decision === 'retry') return { run: true };
  if (answer?.decision === 'supply')
    return { run: false, outcome: { kind: 'result', result: answer.supplied ?? '' } };
  const skipped = problem(
    'denied',
    'This call was interrupted, and the user chose not to run it again. It may have had its effect.',
  );
  return { run: false, outcome: { kind: 'error', problem: skipped } };
}

export async function askPermission(
  assigned: AssignedTask,
  step: Step,
  skill: string,
  preview: Preview,
): Promise<Authorization> {
  const earlier = step.approval?.decision && step.approval;
  const wasAllowed = earlier && earlier.decision !== 'deny' && earlier.kind === 'permission';
  const note = [wasAllowed && ASKED_AGAIN, preview.note].filter(Boolean).join(' ');
  const answer = await askPerson(assigned, step, {
    kind: 'permission',
    skill,
    preview: note ? { ...preview, note } : preview,
  });
  if (answer?.decision !== 'deny') return answer === earlier ? { run: true } : { run: false };
  const reason = answer.supplied?.trim();
  const message = reason
    ? `The user did not allow this, and said: ${reason}`
    : 'The user did not allow this. Do not try it again.';
  return { run: false, outcome: { kind: 'error', problem: problem('denied', message) } };
}
