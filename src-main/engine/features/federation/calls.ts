// What a stand-in asks of the engine. Each call but `locate` needs the way out that `locate` found.
import { currencyOf } from '../../../domain/money';
import { OUTSIDE_MAX } from '../../../protocol/frames/outside';
import { type CallHandlers, refuseIf } from '../../runs/calls/handlers';
import { askPerson, openStep } from '../../runs/calls/steps';
import { checkSpending } from './spending';

export const outsideCalls: CallHandlers<
  'locate' | 'credential' | 'agree_price' | 'record_debt' | 'relay_approval'
> = {
  locate: ({ run, task }, _, { outside }) => outside().locate(run, task),

  credential: ({ task }, purpose, { outside }) => outside().credential(task, purpose),

  agree_price({ run, task }, { price, payment_address }, { outside }) {
    const at = { task_id: task.id, agent_id: task.agentId };
    const charge = {
      amount: price.amount,
      currency: currencyOf(price),
      payee: outside().payeeOf(task),
      payment_address,
    };
    if (price.amount === 0 || run.state.charges.has(task.id)) return null;
    const refused = checkSpending(run.state, task, price);
    const key = `spending ${task.agentId}`;
    if (!refused) run.record({ type: 'price_agreed', ...at, charge });
    else if (!run.state.warnings.has(key)) run.record({ type: 'warning', ...at, key, problem: refused });
    refuseIf(refused);
    return null;
  },

  record_debt({ run, task }, given, { outside }) {
    const reference = given.reference.slice(0, OUTSIDE_MAX.idChars);
    const agreed = run.state.charges.get(task.id);
    if (agreed?.type !== 'price_agreed') return null;
    const { task_id, agent_id, charge } = agreed;
    // A fork may collect the very answer that its origin owes for.
    if (run.state.start.fork && outside().isOwed(charge.payee, reference)) return null;
    run.record({ type: 'debt_recorded', task_id, agent_id, charge, reference });
    return null;
  },

  /** "Allow always" is granted to the stand-in, so it covers nothing that the other team does by itself. */
  async relay_approval(posting, { step_id }, services) {
    const approval = services.outside().approvalFor(posting.task);
    if (!approval) return null;
    const { approval_id, kind, skill, preview } = approval;
    const step = openStep(posting, step_id);
    const allowed = kind === 'permission' && !step.approval && services.isAllowed(posting, skill, preview);
    const answer = allowed ? undefined : await askPerson(posting, step, { kind, skill, preview });
    const decision = !answer?.decision || answer.decision === 'allow-always' ? 'allow-once' : answer.decision;
    await services.outside().decide(approval_id, decision, answer?.supplied);
    return null;
  },
};
