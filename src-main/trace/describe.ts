// Events in words: a row's line, and the text that a search looks at.
import { describeEnd } from '../domain/features/background';
import { MODE_WORDS } from '../domain/features/modes';
import { describePayment } from '../domain/features/payments/words';
import { planLines } from '../domain/features/plans';
import { verdictOf } from '../domain/features/teamwork';
import { asText, isSuccess, textOf } from '../domain/messages';
import { describeMoney } from '../domain/money';
import { callsIn, textIn, thinkingIn } from '../domain/parts';
import { describePause } from '../domain/run/model-wait';
import { describeDebugEvent, isDebugEvent } from '../domain/words/debug-events';
import type { RunEvent } from '../protocol/events/events';
import type { StepInput, StepOutcome } from '../protocol/events/step';
import { USER } from '../protocol/hiacp';
import type { ModelReply } from '../protocol/team/model';
import type { RowText } from '../protocol/views/trace';

/** The two ends of the task that an event belongs to. Empty if it belongs to none. */
interface Ends {
  asker: string;
  agent: string;
}

type Described = Omit<RowText, 'kind'> & { failed?: boolean };

/** The row of an event that is not a step's, if it has one. `summary` is whole, and is cut by whoever shows it. */
export function describeEvent(
  event: RunEvent,
  { asker, agent }: Ends,
  nameOf = (id: string): string => id,
): Described | undefined {
  if (isDebugEvent(event)) return describeDebugEvent(event, nameOf);
  switch (event.type) {
    case 'message': {
      const { sender_id: from, receiver_id: to, performative: act } = event.message;
      return { from, to, act, via: event.via, by_hand: event.by_hand, summary: textOf(event.message) };
    }
    case 'reply_held': {
      if (isSuccess(event.reply)) return undefined;
      const via = event.reply.content.unfit ? 'revise' : 'backup';
      return { from: agent, act: 'failed', via, summary: textOf(event.reply), failed: true };
    }
    case 'request_timed_out': {
      const summary = 'The asker stopped waiting. A late reply can still be collected.';
      return { from: asker, to: agent, act: 'timed out', summary, failed: true };
    }
    case 'agent_joined': {
      const via = event.parent ? 'helper' : undefined;
      return {
        from: event.parent,
        to: event.agent.id,
        act: 'joined',
        via,
        summary: event.agent.description ?? '',
      };
    }
    case 'agent_left':
      return { from: event.agent_id, act: 'left', via: 'helper', summary: '' };
    case 'agent_died':
      return { from: event.agent_id, act: 'died', summary: event.reason, failed: true };
    case 'note_written':
      return { from: event.agent_id, act: 'wrote', summary: `${event.key}: ${event.text}` };
    case 'plan_set':
      return { from: event.agent_id, act: 'planned', summary: planLines(event.steps).join('\n') };
    case 'memory_changed':
      return {
        from: event.agent_id,
        act: event.change === 'added' ? 'remembered' : 'forgot',
        summary: event.text,
      };
    case 'vote_closed': {
      const counts = event.tally.counts.map(({ option, votes }) => `${option} ${votes}`).join(', ');
      return {
        from: event.agent_id,
        act: 'counted',
        via: 'vote',
        summary: `${verdictOf(event.tally)} ${counts}`,
      };
    }
    case 'price_agreed':
      return {
        from: asker,
        to: agent,
        act: 'agreed',
        summary: `${describeMoney(event.charge)} if it is completed`,
      };
    case 'debt_recorded': {
      const { payee, payment_address = payee } = event.charge;
      return {
        from: asker,
        to: agent,
        act: 'owes',
        summary: `${describeMoney(event.charge)} to ${payment_address}`,
      };
    }
    case 'payment_changed': {
      const { charge } = event;
      const summary = [describePayment(charge), charge.transaction].filter(Boolean).join(' ');
      const act = { pending: 'promised', owed: 'owes', paid: 'paid', failed: 'did not pay' }[charge.state];
      return { from: asker, to: agent, act, summary, failed: charge.state === 'failed' };
    }
    case 'warning':
      return { from: event.agent_id, act: 'warned', summary: event.problem.message, failed: true };
    case 'private_read':
      return {
        from: agent,
        act: 'read',
        summary: `${event.text.from}, which is ${event.text.kind.replace('_', ' ')}`,
      };
    case 'approval_requested':
      return { from: event.approval.agent_id, to: USER, act: 'asked', summary: event.approval.preview.title };
    case 'approval_resolved':
      return { from: USER, to: agent, act: 'decided', summary: event.decision };
    case 'limit_reached':
      return { act: 'met a limit', summary: event.problem.message, failed: true };
    case 'limits_raised': {
      const raised = event.allowances.map(({ limit, to }) => `${limit} to ${Number(to.toFixed(4))}`);
      return { from: USER, act: 'gave more', summary: [...new Set(raised)].join(', ') };
    }
    case 'command_started':
      return { from: agent, act: 'started', summary: `Background command ${event.id}: ${event.command}` };
    case 'command_ended':
      return {
        from: agent,
        act: 'ended',
        summary: `Background command ${event.id} ${describeEnd(event.end)}.`,
      };
    case 'mode_set':
      return { from: USER, act: 'chose', summary: MODE_WORDS[event.mode].label };
    case 'run_paused':
      return { act: 'paused', summary: '' };
    case 'run_resumed':
      return { act: 'resumed', summary: '' };
    case 'run_stopping':
      return { act: 'stopping', summary: event.error.message, failed: event.status === 'failed' };
    case 'run_started':
    case 'run_finished':
    case 'edges_added':
    case 'step_queued':
    case 'step_started':
    case 'effect_started':
    case 'step_finished':
      return undefined;
    default:
      return void (event satisfies never);
  }
}

const callText = (call: { name: string; arguments: unknown }): string =>
  `${call.name} ${asText(call.arguments)}`;

function replyText({ parts }: ModelReply): string {
  return [textIn(parts).trim(), ...callsIn(parts).map(callText)].filter(Boolean).join(' · ');
}

/** `input` is absent while a model call waits for a slot. */
export function describeStep(
  input: StepInput | undefined,
  outcome: StepOutcome | undefined,
): Omit<RowText, 'from'> {
  const error =
    outcome?.kind === 'error' ? (describePause(outcome.problem) ?? outcome.problem.message) : undefined;
  const act = error === undefined ? 'called' : 'failed';
  if (input?.kind === 'tool') {
    const summary = error === undefined ? callText(input) : `${input.name}: ${error}`;
    return { kind: input.skill ? 'skill' : 'tool', act, summary };
  }
  if (!input) return { kind: 'model', act: 'queued', summary: 'Waiting for a model slot' };
  const said = outcome?.kind === 'reply' ? replyText(outcome.reply) || '(an empty reply)' : error;
  return { kind: 'model', act, summary: said ?? input.model };
}

/** What was said or done in an event. Prompts are left out, since they only repeat that. */
export function wordsOf(event: RunEvent): string {
  if (event.type === 'step_started') return event.input.kind === 'tool' ? callText(event.input) : '';
  if (event.type === 'step_finished') {
    const { outcome } = event;
    if (outcome.kind === 'reply') return `${thinkingIn(outcome.reply.parts)}\n${replyText(outcome.reply)}`;
    return outcome.kind === 'error' ? outcome.problem.message : asText(outcome.result);
  }
  return describeEvent(event, { asker: '', agent: '' })?.summary ?? '';
}
