// The engine's part in paying for a stand-in's task. The stand-in only carries the signature to the seller.
import { createHash } from 'node:crypto';
import { isCheckChat } from '../../../domain/checks';
import { chargesOf } from '../../../domain/features/charges';
import { modeOf } from '../../../domain/features/modes';
import { isSameAddress, tokenPlaceOf } from '../../../domain/features/payments/networks';
import { orderFacts } from '../../../domain/features/payments/words';
import { describeMoney } from '../../../domain/money';
import { fail } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, isWithAgent } from '../../../domain/run/task';
import { isStandIn } from '../../../domain/team/agents';
import type { StoredPayment } from '../../../journal/features/payments';
import type { PaymentOrder } from '../../../protocol/events/money';
import type { CallInput } from '../../../protocol/frames/agent';
import { OUTSIDE_MAX, PAY_TASK } from '../../../protocol/frames/outside';
import type { AssignedTask } from '../../runs/assigned-task';
import { askPerson } from '../../runs/calls/approvals';
import { openStep } from '../../runs/calls/steps';
import type { CallHandlers } from '../../runs/hooks';
import type { Run } from '../../runs/run';
import { holdPrice } from '../other-teams/spending';
import { moneyOf } from './amounts';
import { type Parts, x402 } from './parts';
import { type Reconciler, verdictOnWork } from './reconciler';
import { MAX_VALID_SECONDS, chooseTerms } from './terms';
import { walletKeyOf } from './wallet-key';

/** The same for every attempt at a task, and a token honours a nonce once. It is also the payment's id. */
function nonceOf({ id, state }: Run, task: Task): string {
  const parts = JSON.stringify(['payment', id, state.start.at, task.id]);
  return `0x${createHash('sha256').update(parts).digest('hex')}`;
}

/** Why the run may not pay. That passes to the runs of the user's other teams that work for it. */
function barOf(runs: Parts['runs'], state: RunState): string | undefined {
  const { fork, chat_id, visit } = state.start;
  if (fork) return 'A fork never pays.';
  if (isCheckChat(chat_id)) return 'A check or a trial never pays.';
  if (modeOf(state) === 'read_only') return 'This chat is read only.';
  return visit?.from_run === undefined ? undefined : barOf(runs, runs.stateOf(visit.from_run));
}

/** Asked again after every wait. */
function requireMayPay(parts: Parts, { run, task }: AssignedTask): void {
  if (!isWithAgent(task) || parts.runs.owned(run.id) !== run) fail('cancelled', 'The task has ended.');
  const bar = barOf(parts.runs, run.state);
  if (bar) fail('payment_refused', `${run.state.nameOf(task.agentId)} asks to be paid. ${bar}`);
}

/** No allow-list, grant or mode is asked, so none covers a payment. */
async function askToPay(assigned: AssignedTask, stepId: string, payment: PaymentOrder): Promise<void> {
  const name = assigned.run.state.nameOf(assigned.task.agentId);
  const answer = await askPerson(assigned, openStep(assigned, stepId), {
    kind: 'permission',
    skill: PAY_TASK,
    payment,
    preview: {
      title: `Pay ${describeMoney(payment)} to ${name}`,
      format: 'text',
      body: orderFacts(payment)
        .map(([label, value]) => `${label}: ${value}`)
        .join('\n'),
      scope: 'this payment',
      standing: 'none',
      note: 'This moves money, and cannot be undone. The payee is to collect it only if it completes the task.',
    },
  });
  if (answer?.decision === 'allow-once') return;
  const reason = answer?.supplied?.trim();
  fail(
    'denied',
    `The user did not allow the payment to ${name}${reason ? `, and said: ${reason}` : '. Do not ask it again.'}`,
  );
}

async function pay(
  parts: Parts,
  reconciler: Reconciler,
  assigned: AssignedTask,
  input: CallInput<'pay'>,
): Promise<object> {
  const { store, secrets } = parts;
  const { run, task, brief } = assigned;
  const { team, team_path } = run.state.start;
  const name = run.state.nameOf(task.agentId);
  if (!isStandIn(brief.agent)) fail('not_permitted', `${name} stands for no agent outside the team.`);
  const step = openStep(assigned, input.step_id);
  requireMayPay(parts, assigned);
  if (!team.payments?.wallet)
    fail('payment_refused', `${name} asks to be paid, and this team has no wallet.`, {
      hint: "Set the wallet of the team's payments.",
    });

  const { Chain, Wallet, readRequired } = await x402();
  const required = readRequired(name, input.required);
  const wallet = new Wallet(walletKeyOf(secrets, team.payments.wallet));
  const place = tokenPlaceOf(team.payments);
  let chain = await Chain.open(secrets.resolve(place));
  const [token, balance] = await Promise.all([chain.token(), chain.balanceOf(wallet.address)]);
  // What the card said when the task was sent counts, whatever it says by now.
  const agreed = chargesOf(run.state).get(task.id)?.charge;
  const advertised = agreed ? { ...agreed, price: agreed } : input;
  const terms = chooseTerms(name, required.accepts, token, advertised, brief.agent.price);
  const payee = agreed?.payee ?? brief.agent.a2a?.url ?? brief.agent.stands_for ?? name;
  const charge = { ...moneyOf(BigInt(terms.amount), token), payee, payment_address: terms.payTo };
  const transfer = { ...charge, payer_address: wallet.address, network: token.network, asset: token.asset };
  requireMayPay(parts, assigned);
  holdPrice(run, task, charge);

  const id = nonceOf(run, task);
  const validUntil = (): number =>
    Math.floor(Date.now() / 1000 + Math.min(terms.maxTimeoutSeconds, MAX_VALID_SECONDS));
  const enter = (isApproved: boolean): boolean => {
    const row: StoredPayment = {
      id,
      run_id: run.id,
      task_id: task.id,
      team_name: team.name,
      reference: input.reference.slice(0, OUTSIDE_MAX.idChars),
      at: Date.now(),
      payment: { ...transfer, side: 'buyer', state: 'pending', payer: team.name },
      units: terms.amount,
      nonce: id,
      valid_before: validUntil(),
      from_block: chain.block,
      rpc: place.rpc,
      is_open: true,
    };
    return store.payments.addPurchase(row, team_path, isApproved);
  };
  if (!store.payments.get(id) && balance < BigInt(terms.amount))
    fail(
      'payment_refused',
      `${name} costs ${describeMoney(charge)}, and the wallet holds ${describeMoney(moneyOf(balance, token))}.`,
      {
        hint: `Its address is ${wallet.address}.`,
      },
    );
  // A denial stands, whatever budget has been set since.
  if (step.approval?.decision === 'deny' || !enter(false)) {
    await askToPay(assigned, step.id, { ...transfer, team_path });
    // The answer may have taken days, and the search for the transfer begins at this block.
    chain = await Chain.open(secrets.resolve(place)).catch(() => chain);
    requireMayPay(parts, assigned);
    enter(true);
  } else if (step.approval && !step.approval.decision) {
    run.record({ type: 'approval_resolved', approval_id: step.approval.approval_id, decision: 'allow-once' });
  }

  // Signing again is safe only for the same transfer, and the row must outlast every signature.
  const validBefore = validUntil();
  const row = store.payments.update(id, (stored) =>
    stored.valid_before < validBefore ? { ...stored, valid_before: validBefore } : undefined,
  );
  reconciler.changed(id);
  const isSame =
    row?.units === terms.amount &&
    isSameAddress(row.payment.payment_address, terms.payTo) &&
    row.payment.payer_address === wallet.address;
  if (!row?.is_open || !isSame) fail('payment_refused', `${name} asks for a second payment for one task.`);
  // So that no backup starts over. A repeat is safe, so nobody is asked about one.
  run.record({
    type: 'effect_started',
    task_id: task.id,
    step_id: openStep(assigned, step.id).id,
    effect: 'write',
    origin: [...task.steps.values()][0]?.origin,
  });
  return wallet.sign(required, terms, token, { nonce: id, validBefore });
}

export const buyingCalls = (
  parts: Parts,
  reconciler: Reconciler,
): CallHandlers<'pay' | 'conclude_payment'> => ({
  pay: (assigned, input) => pay(parts, reconciler, assigned, input),

  /** A fork that collects its origin's answer has no payment of its own. */
  async conclude_payment({ run, task }, { completed, transaction }) {
    const id = nonceOf(run, task);
    reconciler.decide(id, verdictOnWork(completed));
    await reconciler.confirm(id, transaction !== undefined);
    return null;
  },
});
