import { Coins } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeMoney, describeTotals } from '@domain/money';
import { useCall } from '../../bridge/use-call';
import { CopyButton } from '../../ui/controls/button';
import { Empty, Pending } from '../../ui/states';
import { counted, when } from '../../ui/text/format';
import './outside.css';

const SHOWN = 200;
const REST_MS = 500;

export function Ledger(): ReactElement {
  const { value: debts, problem } = useCall('ledger.list', {}, 'run', REST_MS);
  if (!debts) return <Pending problem={problem} />;
  if (debts.length === 0)
    return (
      <Empty
        Icon={Coins}
        title="Nothing is owed"
        text="When an outside agent that has a price completes a task, the debt is listed here. Muster pays nothing."
      />
    );
  return (
    <>
      <div className="row">
        <p className="grow">
          <strong>{describeTotals(debts)}</strong> for {counted(debts.length, 'task')}.{' '}
          <span className="faint">Muster records what is owed, and pays nothing.</span>
        </p>
        <CopyButton label="Copy as JSON" text={() => JSON.stringify(debts, null, 2)} />
      </div>
      <ul className="entries" aria-label="Ledger">
        {debts.slice(0, SHOWN).map((debt, index) => (
          <li key={debts.length - index} className="row">
            <div className="grow">
              <p className="plain-text">{debt.payee}</p>
              <p className="field-note">
                {debt.team_name}, {when(debt.at)}
                {debt.payment_address && `. Pay to ${debt.payment_address}`}
              </p>
            </div>
            <span className="debt-amount">{describeMoney(debt)}</span>
          </li>
        ))}
      </ul>
      {debts.length > SHOWN && (
        <p className="faint">These are the latest {SHOWN}. The copy has all of them.</p>
      )}
    </>
  );
}
