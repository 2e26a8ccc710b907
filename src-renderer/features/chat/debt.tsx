import { Coins } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeMoney } from '@domain/money';
import type { RunState } from '@domain/run/run-state';
import type { EventOf } from '@protocol/events/events';

export function DebtNote({ state, debt }: { state: RunState; debt: EventOf<'debt_recorded'> }): ReactElement {
  const { charge, agent_id, seq } = debt;
  const who = seq > (state.start.fork?.seq ?? 0) ? 'This run' : 'The original run';
  return (
    <p className="row faint" title={charge.payment_address}>
      <Coins />
      <span className="grow">
        {who} owes {state.nameOf(agent_id)} {describeMoney(charge)}.
      </span>
    </p>
  );
}
