// A run takes on no price that could bring its debts over the team's spending limit.
import { chargesOf } from '../../../domain/features/charges';
import { currencyOf, describeMoney, sumOf } from '../../../domain/money';
import { problem, refuseIf } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, isWithAgent } from '../../../domain/run/task';
import type { Charge, Money } from '../../../protocol/events/money';
import type { Problem } from '../../../protocol/problem';
import type { Run } from '../../runs/run';

/**
 * What the run owes, and what it will owe if all the tasks under way are completed. A payment counts once it is signed,
 * also if its task fails, since whoever holds the signature can still collect.
 */
function committedBy(state: RunState, except: Task): Charge[] {
  return [...chargesOf(state).values()].flatMap(({ type, task_id, charge }) => {
    const task = state.tasks.get(task_id);
    return task !== except && (type !== 'price_agreed' || (task && isWithAgent(task))) ? [charge] : [];
  });
}

function checkSpending(state: RunState, task: Task, price: Money): Problem | undefined {
  const limit = state.start.team.spending_limit;
  const asks = `${state.nameOf(task.agentId)} costs ${describeMoney(price)} a task`;
  const refusal = (why: string, hint: string): Problem =>
    problem('spending_limit', `${asks}, and ${why}.`, { hint });
  if (!limit)
    return refusal(
      'this team has no spending limit, so it may spend nothing',
      "Set the team's spending_limit.",
    );
  if (currencyOf(limit) !== currencyOf(price))
    return refusal(
      `this team's spending limit is in ${currencyOf(limit)}`,
      'Muster converts no currencies. Change the currency of spending_limit.',
    );
  const committed = committedBy(state, task);
  if (sumOf([...committed, price]) <= limit.amount) return undefined;
  const taken = describeMoney({ ...limit, amount: sumOf(committed) });
  return refusal(
    `the run has taken on ${taken} of its limit of ${describeMoney(limit)}`,
    "Raise the team's spending_limit if it needs more.",
  );
}

/** Holds that much of the limit for the task, unless some is held already. Fails if there is no room. */
export function holdPrice(run: Run, task: Task, charge: Charge): void {
  if (charge.amount === 0 || chargesOf(run.state).has(task.id)) return;
  const at = { task_id: task.id, agent_id: task.agentId };
  const refused = checkSpending(run.state, task, charge);
  const key = `spending ${task.agentId}`;
  if (!refused) run.record({ type: 'price_agreed', ...at, charge });
  else if (!run.state.warnings.has(key)) run.record({ type: 'warning', ...at, key, problem: refused });
  refuseIf(refused);
}
