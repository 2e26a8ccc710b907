import { isDeepStrictEqual } from 'node:util';
import { derivedId } from '../../../bus/ids';
import { fail, problem } from '../../../domain/problem';
import { isWithAgent } from '../../../domain/run/task';
import type { Approval, Preview } from '../../../protocol/events/approval';
import { Destination, LOCAL_ONLY, PRIVATE } from '../../../protocol/events/private-text';
import type {
  ApprovalState,
  ModelInput,
  Step,
  StepInput,
  StepOutcome,
  ToolInput,
} from '../../../protocol/events/step';
import type { Authorization, CallResults } from '../../../protocol/frames/agent';
import type { AssignedTask } from '../assigned-task';
import { guardToolCall } from '../rules/guards';
import { checkModelCall, warnOfNoPrice } from '../rules/limits';
import { type CallHandlers, type CallServices, refuseIf } from './handlers';

export function openStep({ task }: AssignedTask, stepId: string): Step {
  const step = task.steps.get(stepId);
  return step && !step.outcome ? step : fail('bad_input', `Step ${stepId} is not open.`);
}

/** Records the limit that forbids this model call, if there is one. */
function meetsLimit({ run, task }: AssignedTask, stepId: string): boolean {
  const met = !run.state.limit && checkModelCall(run.state, task, stepId);
  if (met) run.record(met);
  return run.state.limit !== undefined;
}

async function beginModelStep(
  posting: AssignedTask,
  step_id: string,
  input: ModelInput,
  { slots }: CallServices,
): Promise<CallResults['begin_step']> {
  const { run, task, member, brief } = posting;
  const at = { task_id: task.id, step_id };
  const model = member.modelQueue?.model ?? brief.model;
  let server: string | undefined;
  const start = (given: string): void => {
    // The calls before it in line may have used up a limit.
    if (!isWithAgent(task) || meetsLimit(posting, step_id)) return;
    server = given;
    const history_of = input.history_turns > 0 ? posting.historySubject : undefined;
    const placed = { ...input, history_of, ...(model.pool && { server }) };
    run.record({ type: 'step_started', ...at, input: placed, replica: member.post.replica || undefined });
  };
  posting.endStep(step_id);
  posting.slots.set(
    step_id,
    (member.modelQueue?.slots ?? slots).request({ ...model, name: input.model }, start),
  );
  if (server === undefined) run.record({ type: 'step_queued', ...at });
  return { kind: 'slot', server: (await posting.until(() => server)) ?? model.base_url };
}

function beginToolStep(
  { run, task, member }: AssignedTask,
  step_id: string,
  input: ToolInput,
): StepOutcome | null {
  const at = { task_id: task.id, step_id };
  if (task.steps.has(step_id)) return null;
  const caught = guardToolCall(run.state, task, input);
  run.record({ type: 'step_started', ...at, input, replica: member.post.replica || undefined });
  if (!caught) return null;
  const outcome: StepOutcome = { kind: 'error', problem: caught.told };
  run.record({ type: 'step_finished', ...at, outcome }, ...caught.events);
  return outcome;
}

/** Limits and guards hold as in a live run, but the outcome is a recorded one. */
function playStep(
  posting: AssignedTask,
  step_id: string,
  input: StepInput,
  outcome: StepOutcome,
): StepOutcome {
  const at = { task_id: posting.task.id, step_id };
  if (input.kind === 'model') {
    posting.run.record({ type: 'step_started', ...at, input: { ...input, server: 'recording' } });
  } else {
    const caught = beginToolStep(posting, step_id, input);
    if (caught) return caught;
  }
  posting.run.record({ type: 'step_finished', ...at, outcome });
  return outcome;
}

/** The id follows from what is asked, so that after a restart the same question is found again, or its answer. */
export async function askPerson(
  posting: AssignedTask,
  step: Step,
  question: Pick<Approval, 'kind' | 'skill' | 'preview'>,
): Promise<ApprovalState | undefined> {
  const { run, task } = posting;
  const approval_id = derivedId(run.id, task.id, step.id, step.attempts, question.preview.body).slice(0, 12);
  const approval = { ...question, approval_id, agent_id: task.agentId, task_id: task.id, step_id: step.id };
  if (step.approval?.approval_id !== approval_id) run.record({ type: 'approval_requested', approval });
  return posting.until(() => (step.approval?.decision ? step.approval : undefined));
}

async function askAboutUnknownOutcome(
  posting: AssignedTask,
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
  const answer = await askPerson(posting, step, {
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

async function askPermission(
  posting: AssignedTask,
  step: Step,
  skill: string,
  preview: Preview,
): Promise<Authorization> {
  const earlier = step.approval?.decision && step.approval;
  const answer = await askPerson(posting, step, { kind: 'permission', skill, preview });
  if (answer?.decision !== 'deny') return answer === earlier ? { run: true } : { run: false };
  return {
    run: false,
    outcome: {
      kind: 'error',
      problem: problem('denied', 'The user did not allow this. Do not try it again.'),
    },
  };
}

/** An agent does not know the others' secrets, and its model must not read one that a skill has come across. */
function outcomeIfHidden({ run, task }: AssignedTask, step: Step, sent: StepOutcome): StepOutcome | null {
  const isSkill = step.input?.kind === 'tool' && step.input.skill;
  if (!isSkill || run.state.agents.get(task.agentId)?.remote) return null;
  return isDeepStrictEqual(step.outcome, sent) ? null : (step.outcome ?? null);
}

export const stepCalls: CallHandlers<'begin_step' | 'finish_step' | 'authorize' | 'read_private'> = {
  async begin_step(posting, { step_id, input }, services) {
    const { run, task } = posting;
    const recorded = task.steps.get(step_id)?.outcome;
    if (recorded) return recorded;
    // A pause lets what has begun finish, a skill with its own model calls too. Messages go on as far as their hold.
    const isNewWork =
      (input.kind === 'model' || input.skill) && !task.steps.has(step_id) && !step_id.includes('/');
    if (isNewWork && run.state.pace === 'paused')
      await posting.until(() => run.state.pace !== 'paused' || undefined);
    const isForbidden =
      input.kind === 'model' ? meetsLimit(posting, step_id) : isNewWork && run.state.limit !== undefined;
    if (isForbidden) await posting.stall(step_id);
    const played = run.playback?.outcomeOf(run.state, task, step_id, input);
    if (played) return playStep(posting, step_id, input, played);
    if (input.kind === 'tool') return beginToolStep(posting, step_id, input);
    refuseIf(services.privacy.checkPlace(run.state, task, input.capabilities?.hosted));
    return beginModelStep(posting, step_id, input, services);
  },

  finish_step(posting, { step_id, outcome }, services) {
    const step = openStep(posting, step_id);
    const worked = services.readClock(posting);
    posting.run.record({
      type: 'step_finished',
      task_id: posting.task.id,
      step_id,
      outcome,
      ...(worked && { worked }),
    });
    if (outcome.kind === 'reply' && outcome.reply.cost === undefined && step.input?.kind === 'model')
      posting.run.record(...warnOfNoPrice(posting.run.state, posting.task, step.input.model));
    posting.endStep(step_id, outcome.kind === 'error' ? outcome.problem : undefined);
    return outcomeIfHidden(posting, step, outcome);
  },

  async authorize(posting, { step_id, effect, preview: own, outbound, reads_nothing }, services) {
    const step = openStep(posting, step_id);
    const { input } = step;
    if (input?.kind !== 'tool') return fail('bad_input', `Step ${step_id} is not a skill call.`);
    const preview = outbound
      ? services.privacy.previewOfSending(posting.run.state, posting.task, step, outbound, own)
      : own;
    let verdict: Authorization = { run: true };
    if (step.effect === 'write') verdict = await askAboutUnknownOutcome(posting, step, input);
    else if (preview && (own || step.attempts === 0)) {
      // A denial stands, whatever has been allowed since.
      const allowed = step.approval?.decision !== 'deny' && services.isAllowed(posting, input.name, preview);
      if (!allowed) verdict = await askPermission(posting, step, input.name, preview);
      else if (step.approval && !step.approval.decision) {
        posting.run.record({
          type: 'approval_resolved',
          approval_id: step.approval.approval_id,
          decision: 'allow-once',
        });
      }
    }
    if (!verdict.run) return verdict;
    const origin = outbound ? Destination.parse(outbound) : reads_nothing && 'none';
    const at = { task_id: posting.task.id, step_id: openStep(posting, step_id).id };
    posting.run.record({ type: 'effect_started', ...at, effect, ...(origin && { origin }) });
    return {
      run: true,
      ...(preview?.sends_to && !step.approval && { one_host: true }),
      ...(posting.run.state.privateText.has(LOCAL_ONLY) && { local_only: true }),
    };
  },

  read_private({ run, task }, { step_id, path, local_only }, { privacy }) {
    const refusal = local_only && privacy.whyNotToRead(run.state);
    if (refusal) return refusal;
    const text = { kind: local_only ? LOCAL_ONLY : PRIVATE, from: path.slice(-500) };
    if (!run.state.privateText.has(text.kind))
      run.record({ type: 'private_read', task_id: task.id, step_id, text });
    return null;
  },
};
