// What a small lead's first plan leaves out of its user's request.
import { asText } from '../../../domain/messages';
import { USER } from '../../../protocol/hiacp';
import type { ToolCall } from '../../../protocol/team/model';
import { SEARCH_DOCUMENTS } from '../../../protocol/team/skill';
import { isOfOwnAffairs, ordersLookingUp, savingOrderIn } from '../../orders';
import { pathsIn } from '../../tools/file-names';
import { onlyWrites } from '../../tools/progress';
import type { TaskParts } from '../strategy';
import { type Decided, ask, requestOf } from './ask';
import { planSchema } from './decision';
import type { Menu } from './menu';
import { whatToLookUp } from './questions';

const taskIn = (call: ToolCall): string => asText(Object(call.arguments).task);

/** Given a lookup, a writer makes the facts up. So a first step is planned for those who can find them. */
async function withLookup(task: TaskParts, { teammates }: Menu, plan: Decided): Promise<Decided> {
  const request = task.assignment.task;
  const finders = teammates.filter(
    ({ work, skills }) =>
      work === 'looks_up' &&
      (ordersLookingUp(request) || (skills.includes(SEARCH_DOCUMENTS) && isOfOwnAffairs(request))),
  );
  const asked = plan.calls.map((call) => task.toolbox.progress.teammateOf(call));
  if (finders.length === 0 || !asked.every((mate) => mate && onlyWrites(mate))) return plan;
  // It has been carried out as it stood, before a restart or a fork.
  if (task.connection.recorded(`${plan.stepId}.0`)) return plan;
  const menu = { teammates: finders, tools: [] };
  const lookup = await ask(task, whatToLookUp(menu), planSchema(menu, 1));
  return { ...lookup, planned: true, calls: [...lookup.calls, ...plan.calls] };
}

/** The order to save goes with the plan's last step, if its teammate can save. */
function withSaving({ assignment, toolbox }: TaskParts, calls: ToolCall[]): ToolCall[] {
  const order = savingOrderIn(assignment.task);
  const saver = calls.at(-1);
  const canSave = saver && toolbox.progress.teammateOf(saver)?.skills.includes('write_file');
  if (!order || !canSave || toolbox.hasBuiltIn('write_file')) return calls;
  const [path] = pathsIn(order);
  if (calls.map(taskIn).some((one) => (path ? one.includes(path) : /\bsav(e|ing)\b/i.test(one))))
    return calls;
  const task = `${taskIn(saver).replace(/\.?$/, ',')} and ${order.replace(/^S/, 's')}`;
  return calls.map((call) =>
    call === saver ? { ...call, arguments: { ...Object(call.arguments), task } } : call,
  );
}

export async function withGapsFilled(task: TaskParts, menu: Menu, plan: Decided): Promise<Decided> {
  const isWhole = plan.planned && !plan.cutShort && plan.calls.length > 0;
  // What the user has added since may take an order back.
  if (!isWhole || task.connection.request.sender_id !== USER || requestOf(task).length > 1) return plan;
  const filled = await withLookup(task, menu, plan);
  return { ...filled, calls: withSaving(task, filled.calls) };
}
