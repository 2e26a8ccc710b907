import { Coins, Scissors } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import { chargesOf, isOwnCharge, saleOf } from '@domain/features/charges';
import { describePayment } from '@domain/features/payments/words';
import { isRequest, textOf } from '@domain/messages';
import { describeMoney } from '@domain/money';
import type { RunState } from '@domain/run/run-state';
import type { EventOf, RunEvent } from '@protocol/events/events';
import { USER } from '@protocol/hiacp';
import { ProblemCallout } from '../../../entities/window/problem-callout';
import { Chip, PATTERNS } from '../../../ui/looks/patterns';
import { toned } from '../../../ui/looks/tone';
import { verdictOf } from '../../../ui/text/format';
import type { InRun } from './in-run';
import { Question } from './question';
import { UserMessage } from './user-message';

function DebtNote({ state, debt }: { state: RunState; debt: EventOf<'debt_recorded'> }): ReactElement {
  const { charge, agent_id } = debt;
  const who = isOwnCharge(state, debt) ? 'This run' : 'The original run';
  return (
    <p className="row faint" title={charge.payment_address}>
      <Coins />
      <span className="grow">
        {who} owes {state.nameOf(agent_id)} {describeMoney(charge)}.
      </span>
    </p>
  );
}

/** Only the latest word on a payment is shown. */
function PaymentNote({
  state,
  event,
}: {
  state: RunState;
  event: EventOf<'payment_changed'>;
}): ReactElement | null {
  const { charge, task_id, agent_id, seq } = event;
  const latest = charge.side === 'seller' ? saleOf(state).latest : chargesOf(state).get(task_id);
  if (latest && latest.seq > seq) return null;
  return (
    <p className="row faint" title={charge.transaction && `Transaction ${charge.transaction}`}>
      <Coins />
      <span className="grow">
        {!isOwnCharge(state, event) && 'In the original run: '}
        {describePayment(charge, state.nameOf(agent_id))}
        {state.finished &&
          charge.state === 'pending' &&
          ' The run ended first. The ledger shows what became of it.'}
      </span>
    </p>
  );
}

function VoteCard({ state, vote }: { state: RunState; vote: EventOf<'vote_closed'> }): ReactElement {
  const { rules, tally } = vote;
  const votersFor = (option: string | null): string =>
    tally.ballots
      .filter(({ choice }) => choice === option)
      .map(({ agent_id }) => state.nameOf(agent_id))
      .join(', ');
  const silent = votersFor(null);
  return (
    <section className="card stack box" role="group" aria-label="Vote" style={toned(PATTERNS.vote.tone)}>
      <header className="row">
        <h3>{rules.question}</h3>
        <Chip {...PATTERNS.vote} />
      </header>
      {tally.counts.map(({ option, votes }) => (
        <div key={option} className="count" data-winner={option === tally.winner}>
          <span
            className="count-bar"
            style={{ width: `${(100 * votes) / Math.max(1, tally.ballots.length)}%` }}
          />
          <span>{option}</span>
          <span className="faint clip grow">{votersFor(option)}</span>
          {votes}
        </div>
      ))}
      <p className="faint">
        {verdictOf(tally)}
        {silent && ` No vote from ${silent}.`}
      </p>
    </section>
  );
}

/** While a run goes on, all that it has warned of. At its end, only what later work did not make good. Each is said once. */
export function Warnings({ state }: { state: RunState }): ReactElement[] {
  const warnings = state.finished?.warnings ?? [...state.warnings.values()].map(({ problem }) => problem);
  const byText = new Map(warnings.map((warning) => [warning.message, warning]));
  const unsaid = [...byText.values()].filter(
    ({ message }) => !state.finished?.error?.message.includes(message),
  );
  return unsaid.map((warning) => (
    <ProblemCallout
      key={warning.message}
      {...warning}
      tone="amber"
      Icon={warning.code === 'reply_cut' ? Scissors : undefined}
    />
  ));
}

/** What happened in the course of a run that the user should read, or answer. */
function noticeOf({ run, state }: InRun, event: RunEvent): ReactElement | null {
  if (event.type === 'vote_closed') return <VoteCard state={state} vote={event} />;
  if (event.type === 'debt_recorded') return <DebtNote state={state} debt={event} />;
  if (event.type === 'payment_changed') return <PaymentNote state={state} event={event} />;
  if (event.type !== 'message' || event.message.in_reply_to) return null;
  const { message } = event;
  const task = state.tasks.get(message.message_id);
  if (task?.agentId === USER) return <Question run={run} state={state} task={task} />;
  if (message.sender_id !== USER || isRequest(message)) return null;
  return (
    <UserMessage
      runId={run.run_id}
      message={textOf(message)}
      note={`To ${state.nameOf(message.receiver_id)}, in mid-run`}
    />
  );
}

export function Notices({ events, ...inRun }: InRun & { events: RunEvent[] }): ReactElement[] {
  return events.flatMap((event) => {
    const notice = noticeOf(inRun, event);
    return notice ? <Fragment key={event.seq}>{notice}</Fragment> : [];
  });
}
