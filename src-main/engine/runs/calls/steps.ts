import { isDeepStrictEqual } from 'node:util';
import { firstOf } from '../../../domain/first-of';
import { fail, refuseIf } from '../../../domain/problem';
import { outerStepOf } from '../../../domain/run/step-ids';
import { isWithAgent } from '../../../domain/run/task';
import { onlyReports } from '../../../domain/team/agents';
import { Destination } from '../../../protocol/events/private-text';
import {
  type ModelInput,
  RECORDED,
  type Step,
  type StepInput,
  type StepOutcome,
  type ToolInput,
} from '../../../protocol/events/step';
import type { Authorization, CallResults } from '../../../protocol/frames/agent';
import { Problem } from '../../../protocol/problem';
import type { AssignedTask } from '../assigned-task';
import type { CallHandlers, CallServices, SkillCall } from '../hooks';
import { guardToolCall } from '../rules/guards';
import { checkModelCall, warnOfNoPrice } from '../rules/limits';
import { askAboutUnknownOutcome, askPermission } from './approvals';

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
  assigned: AssignedTask,
  step_id: string,
  input: ModelInput,
  { slots }: CallServices,
): Promise<CallResults['begin_step']> {
  const { run, task, instance, brief } = assigned;
  const at = { task_id: task.id, step_id };
  const model = instance.modelQueue?.model ?? brief.model;
  let server: string | undefined;
  const start = (given: string): void => {
    // The calls before it in line may have used up a limit.
    if (!isWithAgent(task) || meetsLimit(assigned, step_id)) return;
    server = given;
    const history_of = input.history_turns > 0 ? assigned.historySubject : undefined;
    const placed = { ...input, history_of, ...(model.pool && { server }) };
    run.record({ type: 'step_started', ...at, input: placed, replica: instance.spec.replica || undefined });
  };
  assigned.endStep(step_id);
  assigned.slots.set(
    step_id,
    (instance.modelQueue?.slots ?? slots).request({ ...model, name: input.model }, start),
  );
  if (server === undefined) run.record({ type: 'step_queued', ...at });
  return { kind: 'slot', server: (await run.until(task, () => server)) ?? model.base_url };
}

function beginToolStep(
  { run, task, instance }: AssignedTask,
  step_id: string,
  input: ToolInput,
  { hooks }: CallServices,
): StepOutcome | null {
  const at = { task_id: task.id, step_id };
  if (task.steps.has(step_id)) return null;
  const isExempt =
    onlyReports(run.state.agents.get(task.agentId)) ||
    hooks.some((one) => one.waitingTools?.includes(input.name));
  const caught = isExempt ? undefined : guardToolCall(run.state, task, input);
  run.record({ type: 'step_started', ...at, input, replica: instance.spec.replica || undefined });
  if (!caught) return null;
  const outcome: StepOutcome = { kind: 'error', problem: caught.told };
  run.record({ type: 'step_finished', ...at, outcome }, ...caught.events);
  return outcome;
}

/** Limits and guards hold as in a live run, but the outcome is a recorded one. */
function playStep(
  assigned: AssignedTask,
  step_id: string,
  input: StepInput,
  outcome: StepOutcome,
  services: CallServices,
): StepOutcome {
  const at = { task_id: assigned.task.id, step_id };
  if (input.kind === 'model') {
    assigned.run.record({ type: 'step_started', ...at, input: { ...input, server: RECORDED } });
  } else {
    const caught = beginToolStep(assigned, step_id, input, services);
    if (caught) return caught;
  }
  assigned.run.record({ type: 'step_finished', ...at, outcome });
  return outcome;
}

/** An agent does not know the others' secrets, and its model must not read one that a skill has come across. */
function outcomeIfHidden({ run, task }: AssignedTask, step: Step, sent: StepOutcome): StepOutcome | null {
  const isSkill = step.input?.kind === 'tool' && step.input.skill;
  if (!isSkill || run.state.agents.get(task.agentId)?.remote) return null;
  return isDeepStrictEqual(step.outcome, sent) ? null : (step.outcome ?? null);
}

export const stepCalls: CallHandlers<'begin_step' | 'finish_step' | 'authorize' | 'warn'> = {
  async begin_step(assigned, { step_id, input }, services) {
    const { run, task } = assigned;
    const recorded = task.steps.get(step_id)?.outcome;
    if (recorded) return recorded;
    // A pause lets what has begun finish, a skill with its own model calls too. Messages go on as far as their hold.
    const isNewWork =
      (input.kind === 'model' || input.skill) && !task.steps.has(step_id) && !outerStepOf(step_id);
    if (isNewWork && run.state.pace === 'paused')
      await run.until(task, () => run.state.pace !== 'paused' || undefined);
    const isForbidden =
      input.kind === 'model' ? meetsLimit(assigned, step_id) : isNewWork && run.state.limit !== undefined;
    if (isForbidden) await assigned.stall(step_id);
    const played = run.playback?.outcomeOf(run.state, task, step_id, input);
    if (played) return playStep(assigned, step_id, input, played, services);
    if (input.kind === 'tool') return beginToolStep(assigned, step_id, input, services);
    refuseIf(firstOf(services.hooks, (one) => one.refuseTask?.(run.state, task, input.capabilities?.hosted)));
    const known = firstOf(services.hooks, (one) => one.knownReply?.(run, task, step_id, input));
    if (known) return playStep(assigned, step_id, input, known, services);
    return beginModelStep(assigned, step_id, input, services);
  },

  finish_step(assigned, { step_id, outcome }, services) {
    const step = openStep(assigned, step_id);
    const worked = services.readClock(assigned);
    assigned.run.record({
      type: 'step_finished',
      task_id: assigned.task.id,
      step_id,
      outcome,
      ...(worked && { worked }),
    });
    if (outcome.kind === 'reply' && outcome.reply.cost === undefined && step.input?.kind === 'model')
      assigned.run.record(...warnOfNoPrice(assigned.run.state, assigned.task, step.input.model));
    assigned.endStep(step_id, outcome.kind === 'error' ? outcome.problem : undefined);
    return outcomeIfHidden(assigned, step, outcome);
  },

  async authorize(assigned, { step_id, effect, preview: own, outbound, reads_nothing }, services) {
    const step = openStep(assigned, step_id);
    const { input } = step;
    if (input?.kind !== 'tool') return fail('bad_input', `Step ${step_id} is not a skill call.`);
    const { run, task } = assigned;
    const { hooks } = services;
    const call: SkillCall = { run, task, step, effect, outbound, preview: own };
    const preview = (call.preview = firstOf(hooks, (one) => one.previewOf?.(call)) ?? own);
    const judged = (): Problem | 'unasked' | undefined => firstOf(hooks, (one) => one.judge?.(call));
    const refuseIfJudged = (): void => {
      const judgement = judged();
      if (judgement !== 'unasked') refuseIf(judgement);
    };
    // Whether a write that was cut off had its effect is still for a person to say.
    if (step.effect !== 'write' && step.approval?.decision !== 'deny') refuseIfJudged();
    let verdict: Authorization = { run: true };
    let isUnasked = false;
    if (step.effect === 'write') verdict = await askAboutUnknownOutcome(assigned, step, input);
    else if (preview && (own || step.attempts === 0)) {
      // A denial stands, whatever has been allowed since.
      const isDenied = step.approval?.decision === 'deny';
      const allowed = !isDenied && services.isAllowed(assigned, input.name, preview);
      isUnasked = !isDenied && !allowed && judged() === 'unasked';
      if (!allowed && !isUnasked) verdict = await askPermission(assigned, step, input.name, preview);
      else if (step.approval && !step.approval.decision) {
        run.record({
          type: 'approval_resolved',
          approval_id: step.approval.approval_id,
          decision: 'allow-once',
        });
      }
    }
    if (!verdict.run) return verdict;
    refuseIfJudged();
    const origin = outbound ? Destination.parse(outbound) : reads_nothing && 'none';
    const at = { task_id: task.id, step_id: openStep(assigned, step_id).id };
    run.record({ type: 'effect_started', ...at, effect, ...(origin && { origin }) });
    return Object.assign({ run: true }, ...hooks.map((one) => one.terms?.(call, isUnasked)));
  },

  warn({ run, task }, { code, message, ...given }, { hooks }) {
    const key = `${task.agentId} ${given.key}`;
    const problem = { code, message: `${run.state.nameOf(task.agentId)}: ${message}`, retryable: false };
    if (!run.state.warnings.has(key) && !hooks.some((hook) => hook.isOldWarning?.(run, problem)))
      run.record({ type: 'warning', agent_id: task.agentId, task_id: task.id, key, problem });
    return null;
  },
};
