import { REVIEW_TASK } from '../../domain/run/verdict';
import { SHOW_CHANGES } from '../../protocol/team/skill';
import { plainResultText } from '../tools/results';
import type { Toolbox } from '../tools/toolbox';
import type { Assignment } from './assignment';

/** A reviewer that may see changes is shown them unasked, so that it need not take the author's word. */
export async function withDiff(assignment: Assignment, toolbox: Toolbox): Promise<Assignment> {
  const isReview = toolbox.connection.request.content.task_name === REVIEW_TASK;
  if (!isReview || !toolbox.hasBuiltIn(SHOW_CHANGES)) return assignment;
  const outcome = await toolbox.runUnasked('diff', { name: SHOW_CHANGES, arguments: { diff: true } });
  const report = `The author's report:\n${assignment.material ?? ''}`;
  return {
    ...assignment,
    material: `${report}\n\nThe real diff, from the files:\n${plainResultText(outcome)}`,
  };
}
