// A small model cannot find its own way through a project, so each part of a project's team has a fixed routine.
import { asText } from '../../../domain/messages';
import { fail } from '../../../domain/problem';
import { APPROVE, REVISE } from '../../../domain/run/verdict';
import { PROJECT_TESTS } from '../../../domain/run/verify';
import { USER } from '../../../protocol/hiacp';
import { READ_DOCUMENT } from '../../../protocol/team/skill';
import { capabilitiesOf } from '../../model/capabilities';
import type { TaskConnection } from '../../task-connection';
import { ASK } from '../../tools/names';
import { fieldsOf, plainResultText, succeeded } from '../../tools/results';
import { withoutTemplateTags } from '../../tools/text-calls';
import { ASKS_FOR_UNDO } from '../constrained/menu';
import { kindsFor, whichKind } from '../constrained/questions';
import type { Answer, TaskParts } from '../strategy';
import { Repair } from './repair';
import { kindOf } from './request-kind';
import { chooseShortly, shortFrame } from './short-prompt';

const REASON_TOKENS = 80;
const WHETHER_RIGHT = '[Does the diff do what the request asks? Reply as {"choice": "yes" or "no"}.]';

/** A task that has begun goes on as it began, whatever its model is now. */
async function isSmall(connection: TaskConnection): Promise<boolean> {
  if (['r0', 'r.0', 'vr0'].some((id) => connection.recorded(id))) return true;
  const first = connection.recorded('m0')?.input;
  const { small, toolMode } =
    (first?.kind === 'model' && first.capabilities) || (await capabilitiesOf(connection));
  return small && toolMode === 'constrained';
}

/** The request goes to the coder word for word, and the coder's answer comes back so. */
async function passOn(task: TaskParts, target_agent_id: string): Promise<Answer | undefined> {
  const { assignment, connection, toolbox } = task;
  const hasHistory = connection.brief.history.length > 0;
  if (hasHistory && ASKS_FOR_UNDO.test(assignment.task)) return undefined;
  const kinds = kindsFor(assignment.task, false).filter((kind) => kind === 'task' || kind === 'greeting');
  const mayBeTalk =
    connection.request.sender_id === USER && kinds.length > 1 && kindOf(assignment.task) !== 'change';
  if (mayBeTalk && (await chooseShortly(task, whichKind(kinds), kinds)) === 'greeting') {
    const { text } = await task.conversation.ask({
      frame: () => shortFrame(task, '[Answer in one sentence.]'),
    });
    return { text: withoutTemplateTags(text) };
  }
  const whole = [assignment.material, assignment.task].filter(Boolean).join('\n\n');
  await toolbox.runRound(
    { stepId: 'r', calls: [{ name: ASK, arguments: { target_agent_id, task: whole } }] },
    () => [],
  );
  const outcome = toolbox.progress.lastRound[0]?.outcome;
  if (!outcome) return undefined;
  const { error, response } = fieldsOf(outcome);
  if (error === 'verify_failed') fail(error, asText(response));
  if (!succeeded(outcome)) fail('teammate_failed', plainResultText(outcome).replace(/^Failed: /, ''));
  return { text: plainResultText(outcome) };
}

async function review(task: TaskParts): Promise<Answer> {
  // It cannot judge an answer in words, and would send it back.
  if (task.assignment.material?.endsWith('\nNo file was changed.')) return { text: APPROVE };
  if ((await chooseShortly(task, WHETHER_RIGHT, ['yes', 'no'])) !== 'no') return { text: APPROVE };
  const { text } = await task.conversation.ask({
    frame: () => shortFrame(task, '[It does not. Say in one sentence what is missing.]'),
    maxTokens: REASON_TOKENS,
  });
  return { text: `${REVISE}: ${withoutTemplateTags(text)}` };
}

/** Undefined where no routine fits the task, which is then worked on as any other. */
export async function followRoutine(task: TaskParts): Promise<Answer | undefined> {
  const { connection, assignment, toolbox } = task;
  const { agent, delegates } = connection.brief;
  if (!(await isSmall(connection))) return undefined;
  if (assignment.options) return assignment.options.includes(APPROVE) ? review(task) : undefined;
  const canRepair = [READ_DOCUMENT, 'search_files', 'edit_file'].every((name) => toolbox.hasBuiltIn(name));
  if (canRepair && agent.verify?.trim() === PROJECT_TESTS) return new Repair(task).answer();
  const [coder, other] = delegates;
  return coder && !other ? passOn(task, coder.id) : undefined;
}
