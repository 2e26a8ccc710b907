// A small model cannot find its own way through a project, so each part of a project's team has a fixed routine.
import { asText } from '../../../domain/messages';
import { fail } from '../../../domain/problem';
import { APPROVE, REVISE } from '../../../domain/run/verdict';
import { PROJECT_TESTS } from '../../../domain/run/verify';
import { READ_DOCUMENT, SHOW_CHANGES } from '../../../protocol/team/skill';
import { capabilitiesOf } from '../../model/capabilities';
import type { TaskConnection } from '../../task-connection';
import { ASK } from '../../tools/names';
import { fieldsOf, plainResultText, succeeded } from '../../tools/results';
import { withoutTemplateTags } from '../../tools/text-calls';
import type { Answer, TaskParts } from '../strategy';
import { Repair } from './repair';
import { callSpelledOut, isGreeting, kindOf, ordersUndo } from './request-kind';
import { chooseShortly, shortFrame } from './short-prompt';
import { takeBack } from './take-back';

const UNCHANGED = 'No file was changed.';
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
  const { assignment, toolbox } = task;
  const canUndo = toolbox.hasBuiltIn(SHOW_CHANGES) && toolbox.hasBuiltIn('undo_change');
  if (canUndo && ordersUndo(assignment.task)) return takeBack(task);
  // Asked which kind a message is, it takes a short question for small talk, and answers without the code.
  if (isGreeting(assignment.task)) {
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
  const { assignment, connection } = task;
  const request = /for this request: ([^]*?)\n\n/.exec(assignment.task)?.[1] ?? '';
  // It cannot judge an answer in words. But a small coder may claim work that it has not done, so the user is told.
  if (assignment.material?.endsWith(`\n${UNCHANGED}`)) {
    const wantsChange = !connection.brief.read_only && kindOf(request) !== 'question';
    if (wantsChange) await connection.warn('nothing_changed', UNCHANGED);
    return { text: APPROVE };
  }
  if (callSpelledOut(request)) return { text: APPROVE };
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
