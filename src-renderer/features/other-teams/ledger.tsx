import { CircleCheck, CircleX, Clock, Coins, type LucideIcon } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { describeNetwork } from '@domain/features/payments/networks';
import { stateWord, totalsByState } from '@domain/features/payments/words';
import { describeMoney } from '@domain/money';
import type { LedgerEntry } from '@protocol/events/money';
import { api } from '../../bridge/api';
import { answerOf, useCall } from '../../bridge/use-call';
import { CopyButton } from '../../ui/controls/button';
import { Chip, type Look } from '../../ui/looks/patterns';
import { Empty, Pending } from '../../ui/states';
import { when } from '../../ui/text/format';
import './other-teams.css';

const SHOWN = 200;
const REST_MS = 500;

const LOOKS: Record<LedgerEntry['state'], { Icon: LucideIcon; tone: Look['tone'] }> = {
  pending: { Icon: Clock, tone: 'slate' },
  owed: { Icon: Coins, tone: 'amber' },
  paid: { Icon: CircleCheck, tone: 'green' },
  failed: { Icon: CircleX, tone: 'red' },
};

function Entry({ entry }: { entry: LedgerEntry }): ReactElement {
  const { side, state, payee, payer, payment_address, network, transaction, reason } = entry;
  const place = network
    ? `, on ${describeNetwork(network)}`
    : `. You settle this yourself${payment_address ? `, at ${payment_address}` : ''}`;
  return (
    <li className="ledger-entry">
      <p className="plain-text">{side === 'seller' ? `From ${payer}, for ${payee}` : `To ${payee}`}</p>
      <Chip label={stateWord(entry)} {...LOOKS[state]} />
      <span className="debt-amount">{describeMoney(entry)}</span>
      <p className="field-note">
        {entry.team_name}, {when(entry.at)}
        {place}. {reason}
      </p>
      {transaction && (
        <p className="field-note row">
          <code className="clip">{transaction}</code>
          <CopyButton label="Copy the transaction's id" text={() => transaction} />
        </p>
      )}
    </li>
  );
}

export function Ledger(): ReactElement {
  const { value: entries, problem } = useCall(
    'ledger.list',
    {},
    ({ type }) => type === 'run' || type === 'payments',
    REST_MS,
  );
  useEffect(() => void answerOf(api.call('payments.reconcile', {})), []);
  if (!entries) return <Pending problem={problem} />;
  if (entries.length === 0)
    return (
      <Empty
        Icon={Coins}
        title="Nothing is owed or paid"
        text="What your teams owe or pay to agents that have a price is listed here, and what they are paid."
      />
    );
  return (
    <>
      <div className="row">
        <strong className="grow">{totalsByState(entries).join(' · ')}</strong>
        <CopyButton label="Copy as JSON" text={() => JSON.stringify(entries, null, 2)} />
      </div>
      <ul className="entries" aria-label="Ledger">
        {entries.slice(0, SHOWN).map((entry, index) => (
          <Entry key={entries.length - index} entry={entry} />
        ))}
      </ul>
      {entries.length > SHOWN && (
        <p className="faint">These are the latest {SHOWN}. The copy has all of them.</p>
      )}
    </>
  );
}
