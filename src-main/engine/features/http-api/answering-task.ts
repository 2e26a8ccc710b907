import { replyTo } from '../../../bus/ids';
import { inform, isSuccess } from '../../../domain/messages';
import { isItem, schemaFor } from '../../../domain/run/output';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, chainOf, isWithAgent } from '../../../domain/run/task';
import { edgesFor, endingIf } from '../../runs/rules/flow';
import { conclude } from '../../runs/rules/settle';

const ANY_TEXT = '\0any text';

/**
 * Whether the text that the task's agent gives now would be the run's answer, as it is. The run's own rules are asked,
 * so this holds for every way of handing off, routing and joining.
 */
export function givesAnswer(state: RunState, task: Task): boolean {
  const chain = chainOf(task);
  // A backup would answer anew after a part was sent, and a secret is hidden only in the whole text.
  const hasBackup = chain.some((one) => !one.held && edgesFor(state, one, 'backup').length > 0);
  const knowsSecret = /\$\{(secret|env):/i.test(state.agents.get(task.agentId)?.instructions ?? '');
  if (hasBackup || knowsSecret || schemaFor(state, task) || chain.some(({ request }) => isItem(request)))
    return false;
  const own = conclude(state, task, replyTo(task.request, 'final', inform(ANY_TEXT), 0));
  let reply = own.type === 'message' ? own.message : undefined;
  for (const asker of chain.slice(1))
    reply &&= isWithAgent(asker) ? undefined : endingIf(state, asker, reply);
  return reply !== undefined && isSuccess(reply) && reply.content.result === ANY_TEXT;
}
