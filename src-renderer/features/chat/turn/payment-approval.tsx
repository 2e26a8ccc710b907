import { Coins, TriangleAlert } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { orderFacts } from '@domain/features/payments/words';
import { describeMoney } from '@domain/money';
import type { Approval } from '@protocol/events/approval';
import type { PaymentOrder } from '@protocol/events/money';
import { api } from '../../../bridge/api';
import { Button } from '../../../ui/controls/button';
import { TextBox } from '../../../ui/controls/fields';
import { FactList } from '../../../ui/text/facts';
import { revealed } from '../../../ui/text/verbatim-text';
import { decide } from '../send';
import { ApprovalFrame, useAnswering } from './approval-frame';
import type { InRun } from './in-run';
import './payment-approval.css';

/** An approval that moves money. It can come with a standing budget, on which this payment is the first to draw. */
export function PaymentApproval({
  run,
  state,
  approval,
  order,
}: InRun & { approval: Approval; order: PaymentOrder }): ReactElement {
  const [busy, answering] = useAnswering();
  const [typed, setTyped] = useState<string>();
  const budget = /^\d{1,9}(\.\d{1,6})?$/.test(typed?.trim() ?? '') ? Number(typed) : 0;

  const answer = (decision: 'allow-once' | 'deny', amount?: number) =>
    answering(async () => {
      const { team_path, payment_address } = order;
      if (amount) await api.call('payments.set_budget', { team_path, payment_address, amount });
      await decide(run, approval.approval_id, decision, {});
    });

  return (
    <ApprovalFrame state={state} approval={approval} look={{ label: 'Payment', Icon: Coins, tone: 'amber' }}>
      <FactList
        className="payment-facts"
        facts={orderFacts(order).map(([label, text]) => [label, revealed(text)])}
      />
      <p className="protection" data-unprotected>
        <TriangleAlert />
        {approval.preview.note}
      </p>
      {typed === undefined ? (
        <div className="row options">
          <Button look="primary" disabled={busy} onClick={answer('allow-once')}>
            Pay {describeMoney(order)}
          </Button>
          <Button disabled={busy} onClick={answer('deny')}>
            Deny
          </Button>
          <Button disabled={busy} onClick={() => setTyped('')}>
            Set a budget…
          </Button>
        </div>
      ) : (
        <>
          <TextBox
            aria-label={`Budget in ${order.currency}`}
            placeholder={`At least ${describeMoney(order)}`}
            inputMode="decimal"
            autoFocus
            value={typed}
            onText={setTyped}
          />
          <p className="field-note scope">
            The team may then pay this address that many {order.currency} in all without asking, this payment
            included. End it under Payments in the team's inspector.
          </p>
          <div className="row options">
            <Button
              look="primary"
              disabled={busy || budget < order.amount}
              onClick={answer('allow-once', budget)}
            >
              Set the budget and pay
            </Button>
            <Button onClick={() => setTyped(undefined)}>Back</Button>
          </div>
        </>
      )}
    </ApprovalFrame>
  );
}
