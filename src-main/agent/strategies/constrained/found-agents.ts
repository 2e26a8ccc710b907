// A small model that may ask any agent makes up a name. So it searches first, and then chooses among those found.
import { limitedTo } from '../../../models/schemas';
import type { ToolSpec } from '../../../protocol/team/model';
import { ASK, SEARCH_AGENTS } from '../../tools/names';
import type { Done } from '../../tools/progress';
import { fieldsOf } from '../../tools/results';
import type { TaskParts } from '../strategy';

/** An agent of another team, or one at an address. */
const NAMES_OUTSIDER = /\w@\w|https?:\/\//;

export const agentsFoundIn = (calls: Done[]): string[] =>
  calls.flatMap(({ name, outcome }) => {
    const ids = name === SEARCH_AGENTS && fieldsOf(outcome).agent_ids;
    return Array.isArray(ids) ? ids.map(String) : [];
  });

/** The tool as it is on offer now, if it is. */
export function withFoundAgents<Tool extends ToolSpec>(tool: Tool, task: TaskParts): Tool[] {
  const { agent } = task.connection.brief;
  const mayKnowOne = NAMES_OUTSIDER.test(`${task.assignment.task} ${agent.instructions}`);
  if (tool.name !== ASK || !task.conversation.isSmall || mayKnowOne) return [tool];
  const found = [...new Set(agentsFoundIn(task.toolbox.progress.calls))];
  if (found.length === 0) return agent.reach === 'registry' ? [tool] : [];
  return [{ ...tool, parameters: limitedTo(tool.parameters, 'target_agent_id', found) }];
}
