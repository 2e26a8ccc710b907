// A caller's task for an agent that must be paid: first a quote, and a run only once the payment is verified.
// The task, its quote, its payment and its run all have one id.
import type { PaymentRequired } from '@x402/core/types';
import type { Arrival, Sale, Sales } from '../../../a2a/server/contracts';
import { tokenPlaceOf } from '../../../domain/features/payments/networks';
import { currencyOf, describeMoney } from '../../../domain/money';
import { fail, toProblem } from '../../../domain/problem';
import { limitsOf, nameOf } from '../../../domain/team/agents';
import type { StoredPayment } from '../../../journal/features/payments';
import { EVM_ADDRESS, type Payment } from '../../../protocol/events/money';
import type { Agent, Team } from '../../../protocol/team/team';
import { type Token, unitsOf } from './amounts';
import { type Parts, x402 } from './parts';
import type { Reconciler } from './reconciler';
import { MAX_VALID_SECONDS } from './terms';

/** A payment must stay valid for as long as its run may work, and for this much more. */
const SPARE_SECONDS = 600;

interface Order {
  run_id: string;
  chat_id: string;
  /** Begins the ids of all this caller's chats with the agent. */
  prefix: string;
  team: Team;
  agent: Agent;
  payer: string;
  arrival: Arrival;
}

interface QuoteBody extends Pick<StoredPayment, 'team_name' | 'rpc' | 'facilitator'> {
  arrival: Arrival;
  required: PaymentRequired;
  payment: Omit<Payment, 'payer_address'>;
  /** Set once it is over without a payment. */
  ending?: Omit<Sale, 'quote'>;
}

type Begin = (runId: string, arrival: Arrival) => Promise<void>;

/** What the agent is to be paid. It fails with what its owner must change. */
export function priceFor(agent: Agent, token: Token): { units: bigint; payTo: string } {
  const { price = { amount: 0 }, payment_address: payTo = '' } = agent;
  if (!EVM_ADDRESS.test(payTo))
    fail('payment_refused', 'Its payment address must be 0x and 40 hexadecimal digits.');
  return { units: unitsOf(price, token), payTo };
}

/** Why a payment is still owed may name the owner's servers, so a caller is told only why one has failed. */
function saleOf({ payment, cancelled }: StoredPayment): Sale {
  const { state, network, payer_address: payer, transaction = '', reason } = payment;
  const receipt = { success: state === 'paid', transaction, network, payer };
  if (state === 'paid') return { stage: 'completed', says: `${describeMoney(payment)} was paid.`, receipt };
  if (state === 'failed')
    return { stage: 'failed', says: `Nothing was charged. ${reason}`, receipt, cancelled };
  return { stage: 'verified', says: 'The payment is verified. It is settled once the task is completed.' };
}

export class Selling {
  constructor(
    private readonly parts: Parts,
    private readonly reconciler: Reconciler,
  ) {}

  /** It goes by the journal, so a task keeps its terms whatever becomes of its team's file. */
  find(id: string): Sale | undefined {
    const stored = this.quoteOf(id);
    const row = this.parts.store.payments.get(id);
    if (!stored) return row?.payment.side === 'seller' ? saleOf(row) : undefined;
    const { arrival, required, payment, ending } = stored.body;
    const quote = { chat_id: stored.chat_id, context_id: arrival.context_id, at: stored.at };
    const says = `This task costs ${describeMoney(payment)}, to be paid with x402.`;
    return { ...(row ? saleOf(row) : (ending ?? { stage: 'required', says, required })), quote };
  }

  async quote({ run_id, chat_id, prefix, team, agent, payer, arrival }: Order): Promise<void> {
    const { store, secrets } = this.parts;
    const { payments = {} } = team;
    const { price = { amount: 0 } } = agent;
    const place = tokenPlaceOf(payments);
    const { Chain } = await x402();
    const token = await (await Chain.open(secrets.resolve(place))).token();
    const { units, payTo } = priceFor(agent, token);
    const { network, asset, name, version } = token;
    const maxTimeoutSeconds = Math.min(
      Math.ceil(limitsOf(team).max_seconds) + SPARE_SECONDS,
      MAX_VALID_SECONDS,
    );
    const terms = {
      scheme: 'exact',
      amount: String(units),
      asset,
      payTo,
      maxTimeoutSeconds,
      extra: { name, version },
    };
    const required: PaymentRequired = {
      x402Version: 2,
      resource: { url: `urn:muster:task:${run_id}`, description: `A task for ${nameOf(agent)}` },
      accepts: [{ ...terms, network: network as PaymentRequired['accepts'][number]['network'] }],
    };
    const charge = {
      amount: price.amount,
      currency: currencyOf(price),
      payee: agent.id,
      payment_address: payTo,
    };
    const body: QuoteBody = {
      arrival: { ...arrival, body: secrets.hide(arrival.body) },
      required,
      payment: { ...charge, side: 'seller', state: 'pending', payer, network, asset },
      team_name: team.name,
      rpc: place.rpc,
      facilitator: payments.facilitator,
    };
    store.quotes.add({ run_id, chat_id, at: Date.now(), body }, prefix);
  }

  /** `start` starts a task's run, unless it has one. */
  salesThrough(start: Begin): Sales {
    return {
      find: (id) => this.find(id),
      pay: (id, payload) => this.pay(id, payload),
      begin: (id) => this.begin(id, start),
      end: (id, how) => this.end(id, how),
    };
  }

  private async pay(id: string, payload: unknown): Promise<void> {
    const { store, secrets } = this.parts;
    const quote = this.quoteOf(id)?.body;
    if (!quote || this.find(id)?.stage !== 'required') return;
    const { required, payment, team_name, rpc, facilitator = '' } = quote;
    const refuse = (errorReason: string): void =>
      this.endQuote(id, {
        stage: 'failed',
        says: `The payment was not accepted: ${errorReason}.`,
        receipt: { success: false, transaction: '', network: payment.network, errorReason },
      });
    const { Chain, Facilitator, readPayment } = await x402();
    const offered = readPayment(payload, required);
    if (typeof offered === 'string') return refuse(offered);
    const { signed, from, nonce, validBefore } = offered;
    let from_block: number;
    try {
      from_block = (await Chain.open(secrets.resolve({ ...tokenPlaceOf(payment), rpc }))).block;
      const fault = await new Facilitator(secrets.resolve(facilitator)).verify(signed);
      if (fault) return refuse(fault);
    } catch {
      return refuse('unexpected_verify_error');
    }
    // The caller may have cancelled meanwhile, or sent it again.
    if (this.find(id)?.stage !== 'required') return;
    const row: StoredPayment = {
      id,
      run_id: id,
      team_name,
      reference: id,
      at: Date.now(),
      payment: { ...payment, payer_address: from },
      units: signed.accepted.amount,
      nonce,
      valid_before: validBefore,
      from_block,
      rpc,
      facilitator,
      signed,
      is_open: true,
    };
    // Until it is settled, a facilitator finds one authorization good for any number of tasks.
    if (store.payments.addSale(row)) this.reconciler.changed(id);
    else refuse('duplicate_nonce');
  }

  private async begin(id: string, start: Begin): Promise<void> {
    const quote = this.quoteOf(id);
    const stage = this.find(id)?.stage;
    if (!quote || (stage !== 'verified' && stage !== 'completed')) return;
    try {
      await start(id, quote.body.arrival);
      this.parts.store.quotes.delete(id);
    } catch (error) {
      const { code, message } = toProblem(error);
      // A host that is closing has not failed the task: the next one begins it.
      if (code === 'run_not_active') throw error;
      const reason = code === 'refused' ? message : `The team cannot take the task (${code}).`;
      this.reconciler.decide(id, { state: 'failed', reason });
      if (stage === 'completed') throw error;
    }
  }

  private async end(id: string, how: 'rejected' | 'cancelled'): Promise<void> {
    if (how === 'rejected')
      return this.endQuote(id, { stage: 'rejected', says: 'The caller declined to pay.' });
    this.endQuote(id, { stage: 'rejected', says: 'The task was cancelled.', cancelled: true });
    await this.reconciler.cancel(id);
  }

  private endQuote(id: string, ending: QuoteBody['ending']): void {
    const quote = this.quoteOf(id);
    if (quote && this.find(id)?.stage === 'required')
      this.parts.store.quotes.change(id, { ...quote.body, ending });
  }

  private quoteOf(id: string) {
    return this.parts.store.quotes.get<QuoteBody>(id);
  }
}
