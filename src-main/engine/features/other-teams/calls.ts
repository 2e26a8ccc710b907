// What a stand-in asks of the engine. Each call but `locate` needs the route that `locate` found.
import { chargesOf } from '../../../domain/features/charges';
import { currencyOf } from '../../../domain/money';
import { OUTSIDE_MAX } from '../../../protocol/frames/outside';
import { askPerson } from '../../runs/calls/approvals';
import { openStep } from '../../runs/calls/steps';
import type { CallHandlers } from '../../runs/hooks';
import { OutboundCalls } from './outbound';
import { holdPrice } from './spending';

export const standInCalls = (
  outbound: OutboundCalls,
): CallHandlers<'locate' | 'credential' | 'agree_price' | 'record_debt' | 'relay_approval'> => ({
  locate: ({ run, task }) => outbound.locate(run, task),

  credential: ({ task }, purpose) => outbound.credential(task, purpose),

  agree_price({ run, task }, { price, payment_address }) {
    const payee = outbound.payeeOf(task);
    holdPrice(run, task, { amount: price.amount, currency: currencyOf(price), payee, payment_address });
    return null;
  },

  record_debt({ run, task }, given) {
    const reference = given.reference.slice(0, OUTSIDE_MAX.idChars);
    const agreed = chargesOf(run.state).get(task.id);
    if (agreed?.type !== 'price_agreed') return null;
    const { task_id, agent_id, charge } = agreed;
    // A fork may collect the very answer that its origin owes for.
    if (run.state.start.fork && outbound.isOwed(charge.payee, reference)) return null;
    run.record({ type: 'debt_recorded', task_id, agent_id, charge, reference });
    return null;
  },

  /** "Allow always" is granted to the stand-in, so it covers nothing that the other team does by itself. */
  async relay_approval(assigned, { step_id }, services) {
    const approval = outbound.approvalFor(assigned.task);
    if (!approval) return null;
    const { approval_id, kind, skill, preview, payment } = approval;
    const step = openStep(assigned, step_id);
    const allowed = kind === 'permission' && !step.approval && services.isAllowed(assigned, skill, preview);
    const answer = allowed ? undefined : await askPerson(assigned, step, { kind, skill, preview, payment });
    const decision = !answer?.decision || answer.decision === 'allow-always' ? 'allow-once' : answer.decision;
    await outbound.decide(approval_id, decision, answer?.supplied);
    return null;
  },
});
