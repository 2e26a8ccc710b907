import { describeEnd } from '../../../domain/features/background';
import { spendingOf } from '../../../domain/features/charges';
import { describePayment, totalsByState } from '../../../domain/features/payments/words';
import { planLines, planProgress } from '../../../domain/features/plans';
import { asText, isRequest, isSuccess, textOf } from '../../../domain/messages';
import { describeMoney } from '../../../domain/money';
import { describeProblem } from '../../../domain/problem';
import { describePause, isModelWait } from '../../../domain/run/model-wait';
import type { RunState } from '../../../domain/run/run-state';
import { describeUsage, usageOf, usageOfRun } from '../../../domain/run/usage';
import { describeDebugEvent, isDebugEvent } from '../../../domain/words/debug-events';
import { standingWarnings } from '../../../engine/runs/rules/warnings';
import type { EventOf, RunEvent } from '../../../protocol/events/events';
import { USER } from '../../../protocol/hiacp';
import { QUERY_TABLE } from '../../../protocol/team/skill';
import { oneLine } from '../output';

function describeMessage({ message, via }: EventOf<'message'>, state: RunState): string | undefined {
  if (message.performative === 'ACCEPT') return undefined;
  // The run's own ending is its result, which is printed in full.
  if (message.in_reply_to !== undefined && message.in_reply_to === state.root?.id) return undefined;
  const name = (id: string): string => (id === USER ? 'You' : state.nameOf(id));
  const pattern = via === 'user' || via === 'delegate' ? 'asks' : via;
  const reply = message.in_reply_to === undefined ? 'says' : 'answers';
  const verb = isRequest(message) ? pattern : isSuccess(message) ? reply : message.performative.toLowerCase();
  return `${name(message.sender_id)} → ${name(message.receiver_id)} (${verb}): ${textOf(message)}`;
}

export function describeEvent(event: RunEvent, state: RunState): string | undefined {
  const agentOf = (taskId: string): string => state.nameOf(state.tasks.get(taskId)?.agentId ?? '');
  if (isDebugEvent(event)) return describeDebugEvent(event, (id) => state.nameOf(id)).summary;
  switch (event.type) {
    case 'message':
      return describeMessage(event, state);
    case 'step_started': {
      const { input } = event;
      if (isModelWait(input)) return `${agentOf(event.task_id)} waits for a busy model server.`;
      if (input.kind === 'tool') {
        return input.skill
          ? `${agentOf(event.task_id)} uses ${input.name} ${asText(input.arguments)}`
          : undefined;
      }
      return `${agentOf(event.task_id)} calls ${input.model}${input.shortened ? ` (${input.shortened})` : ''}`;
    }
    case 'step_finished': {
      const step = state.tasks.get(event.task_id)?.steps.get(event.step_id);
      if (step && event.outcome.kind === 'reply') {
        const cut = event.outcome.reply.cut_short ? ' stopped at the token limit, and' : '';
        return `${agentOf(event.task_id)}${cut} used ${describeUsage(usageOf([step]))}`;
      }
      if (event.outcome.kind !== 'error' || state.stopping) return undefined;
      const pause = describePause(event.outcome.problem);
      if (pause) return `${agentOf(event.task_id)}: ${pause}`;
      return `A step of ${agentOf(event.task_id)} failed: ${event.outcome.problem.message}`;
    }
    case 'command_started':
      return `${agentOf(event.task_id)} starts background command ${event.id}: ${event.command}`;
    case 'command_ended':
      return `Background command ${event.id} ${describeEnd(event.end)}.`;
    case 'step_queued':
      return `${agentOf(event.task_id)} waits for a model slot.`;
    case 'request_timed_out':
      return `${agentOf(event.task_id)} did not answer in time.`;
    case 'agent_joined':
      return `${state.nameOf(event.agent.id)} joined.`;
    case 'agent_died':
      return `The process of ${state.nameOf(event.agent_id)} ended: ${event.reason}`;
    case 'note_written':
      return `${state.nameOf(event.agent_id)} wrote the note "${event.key}".`;
    case 'plan_set':
      return `${state.nameOf(event.agent_id)}'s plan: ${event.steps[0] ? planProgress(event.steps) : 'dropped'}`;
    case 'memory_changed':
      return `${state.nameOf(event.agent_id)} ${event.change === 'added' ? 'remembers' : 'forgets'}: ${event.text}`;
    case 'debt_recorded':
      return `The run owes ${state.nameOf(event.agent_id)} ${describeMoney(event.charge)}.`;
    case 'payment_changed':
      return describePayment(event.charge, state.nameOf(event.agent_id));
    case 'limit_reached':
      return event.problem.message;
    case 'warning':
      return `Warning: ${event.problem.message}`;
    default:
      return undefined;
  }
}

/** Its figures can be trusted only by one who has read it. */
function queryIn(event: RunEvent): string[] {
  const isQuery =
    event.type === 'step_started' && event.input.kind === 'tool' && event.input.name === QUERY_TABLE;
  return isQuery ? [oneLine(asText(Object(Object(event.input).arguments).sql), 1000)] : [];
}

/** One line for an event that a person who watches the run would want to see. A plan's steps, or a long query, stand below it. */
export function progressLine(event: RunEvent, state: RunState): string | undefined {
  const text = describeEvent(event, state);
  const seconds = ((event.at - state.start.at) / 1000).toFixed(1);
  const steps = event.type === 'plan_set' ? planLines(event.steps) : [];
  const below = [
    ...steps.map((line) => oneLine(line, 140)),
    ...(text && text.length > 140 ? queryIn(event) : []),
  ]
    .map((line) => `\n${' '.repeat(11)}${line}`)
    .join('');
  return text && `${seconds.padStart(6)}s  ${oneLine(text, 140)}${below}`;
}

/** What each agent's model calls took, and the whole run's. */
export function usageLines(state: RunState): string[] {
  const { total, agents } = usageOfRun(state);
  const spent = spendingOf(state).map(({ charge }) => ({ side: 'buyer', state: 'owed', ...charge }) as const);
  const owed = spent.length > 0 ? [`${totalsByState(spent).join('. ')}. See \`muster ledger\`.`] : [];
  if (total.calls === 0) return owed;
  const each = agents.map(([id, usage]) => `  ${oneLine(state.nameOf(id))}: ${describeUsage(usage)}`);
  return [`In all: ${describeUsage(total)}`, ...(each.length > 1 ? each : []), ...owed];
}

/** What a run's result says beside its answer. */
export function warningLines(state: RunState): string[] {
  return standingWarnings(state).map((warning) => `Warning: ${describeProblem(warning)}`);
}
