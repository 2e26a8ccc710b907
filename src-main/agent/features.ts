// What features do with a task before and after the loop's rounds. The larger ones are loaded at their first use.
import { citationsIn } from '../domain/citations/syntax';
import { hasAbility } from '../domain/team/agents';
import { QUERY_TABLE, SEARCH_DOCUMENTS } from '../protocol/team/skill';
import { withClaimsChecked } from './claims/check';
import { followMemoryOrders } from './memory/orders';
import { Merger } from './own-copy/merger';
import type { Answer, TaskParts } from './strategies/strategy';

export { reportFaults } from './claims/faults';

/** Why the work cannot be handed in yet, if it cannot. Work that `isTested` is not verified again. */
export type Objection = (isTested?: boolean) => Promise<string | undefined>;

/** Work must pass its `verify` command, and be merged if it was done in a copy. */
export function objectionTo({ connection, conversation, toolbox, verifier }: TaskParts): Objection {
  const merger = new Merger(connection);
  return (isTested) => {
    const { rounds, changes } = toolbox.progress;
    return merger.objection(
      rounds.length,
      conversation.isReplaying(),
      isTested ? undefined : verifier,
      changes,
    );
  };
}

async function byProjectRoutine(task: TaskParts, objection: Objection): Promise<Answer | undefined> {
  if (!hasAbility(task.connection.brief.agent, 'project')) return undefined;
  const answer = await (await import('./strategies/project/routine')).followRoutine(task);
  if (!answer) return undefined;
  task.conversation.transcript.said(answer.text);
  // The routine has run the tests by itself.
  const reason = await objection(true);
  if (reason === undefined) return answer;
  task.conversation.transcript.note(reason);
  return undefined;
}

async function byFolderRoutine(task: TaskParts): Promise<Answer | undefined> {
  if (![SEARCH_DOCUMENTS, QUERY_TABLE].some((name) => task.toolbox.hasBuiltIn(name))) return undefined;
  const answer = await (await import('./strategies/folder/routine')).answerFromFolder(task);
  if (answer) task.conversation.transcript.said(answer.text);
  return answer;
}

/** The answer of the first routine that applies to a new task. With none, the model works in rounds. */
export async function byRoutine(task: TaskParts, objection: Objection): Promise<Answer | undefined> {
  const ordered = task.connection.brief.agent.output ? undefined : await followMemoryOrders(task);
  return ordered ?? (await byProjectRoutine(task, objection)) ?? byFolderRoutine(task);
}

/** Holds a model's answer in words to the task's steps: its claims, and then its citations. */
export async function checkedAnswer(task: TaskParts, given: Answer): Promise<Answer> {
  const answer = withClaimsChecked(task, given);
  const { toolbox, assignment } = task;
  const { calls } = toolbox.progress;
  // Only an agent that searches documents, or passes on what one has cited, has citations to check.
  const mayCite = calls.some(({ teammate }) => teammate) && citationsIn(answer.text).length > 0;
  if (assignment.options || !(mayCite || toolbox.hasBuiltIn(SEARCH_DOCUMENTS))) return answer;
  const { withCitations } = await import('./citations/cited-answer');
  return { ...answer, text: await withCitations(task, answer.text, calls) };
}
