import { RefreshCw, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { PAYMENT_CHECKS } from '@domain/features/payments/check';
import { DEFAULT_NETWORK, NETWORKS, describeNetwork } from '@domain/features/payments/networks';
import { describeMoney } from '@domain/money';
import { api } from '../../../bridge/api';
import { useCall } from '../../../bridge/use-call';
import { changeTeam } from '../../../entities/team/actions';
import { patched, unlessEmpty } from '../../../entities/team/edits';
import { requireSaved, useTeam, useTeamPath } from '../../../entities/team/store';
import { showSettings } from '../../../entities/window/dialogs';
import { Button, CopyButton, IconButton } from '../../../ui/controls/button';
import { TextField, fieldsOf } from '../../../ui/controls/fields';
import { Callout, Pending } from '../../../ui/states';

const REST_MS = 2000;

function Status(): ReactElement {
  const { value: status, problem } = useCall(
    'payments.status',
    { team_path: useTeamPath() },
    'payments',
    REST_MS,
  );
  if (!status) return <Pending problem={problem} />;
  const { network, currency, wallet, problems } = status;
  return (
    <>
      <p>
        {wallet
          ? `The wallet holds ${describeMoney({ amount: wallet.balance, currency })}`
          : `The token is ${currency}`}
        , on {describeNetwork(network)}.
      </p>
      {wallet && (
        <div className="row">
          <p className="field-note clip grow" title={wallet.address}>
            {wallet.address}
          </p>
          <CopyButton label="Copy the wallet's address" text={() => wallet.address} />
        </div>
      )}
      {problems.map((message) => (
        <Callout key={message} tone="amber" message={message} />
      ))}
    </>
  );
}

function Budgets(): ReactElement[] {
  const team_path = useTeamPath();
  const { value: budgets = [] } = useCall('payments.budgets', { team_path }, 'payments');
  return budgets.map(({ payment_address, spent, ...budget }) => (
    <div key={`${budget.network} ${budget.asset} ${payment_address}`} className="row">
      <div className="grow">
        <p>
          Budget: {describeMoney({ ...budget, amount: spent })} used of {describeMoney(budget)}
        </p>
        <p className="field-note clip" title={payment_address}>
          {payment_address}
        </p>
      </div>
      <IconButton
        label={`End the budget for ${payment_address}`}
        Icon={X}
        onClick={() => api.call('payments.set_budget', { team_path, payment_address, amount: 0 })}
      />
    </div>
  ));
}

/** How the team pays and is paid. The chain is asked only on request, and not at each half-typed address. */
export function TeamPayments(): ReactElement {
  const { payments = {} } = useTeam((store) => store.team);
  const [checks, setChecks] = useState(0);
  const known = NETWORKS.get(payments.network ?? DEFAULT_NETWORK);
  const plain = fieldsOf(payments, (values) => {
    setChecks(0);
    changeTeam({ payments: unlessEmpty(patched(payments, values)) });
  });
  const field = (key: keyof typeof PAYMENT_CHECKS) => ({
    ...plain(key),
    check: (text: string) => (text.trim() ? PAYMENT_CHECKS[key](text) : undefined),
  });
  return (
    <>
      <TextField
        label="Wallet"
        placeholder="${secret:NAME}"
        note="To pay: a private key, which only the engine holds. You are asked about each payment."
        {...field('wallet')}
      />
      <TextField
        label="Facilitator"
        placeholder="None"
        note="To be paid: an x402 facilitator. Agents that have a price then work only for payment."
        {...field('facilitator')}
      />
      <TextField
        label="Network"
        placeholder={describeNetwork(DEFAULT_NETWORK)}
        note="By default a test network. Base, with real money, is eip155:8453. To be paid, name one."
        {...field('network')}
      />
      <TextField label="Asset" placeholder={known ? 'USDC' : "The token's address"} {...field('asset')} />
      <TextField label="Node" placeholder={known?.rpc ?? 'Its RPC address'} {...field('rpc')} />
      {(payments.wallet || payments.facilitator) && (
        <Button Icon={RefreshCw} onClick={() => requireSaved().then(() => setChecks(checks + 1))}>
          Check the payment settings
        </Button>
      )}
      {checks > 0 && <Status key={checks} />}
      <Budgets />
      <Button onClick={() => showSettings('ledger')}>Show the payments</Button>
    </>
  );
}
