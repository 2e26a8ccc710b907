// A small model cannot find its own way through a project, so each part of a project's team has a fixed routine.
import { APPROVE, REVISE } from '../../../domain/run/verdict';
import { PROJECT_TESTS } from '../../../domain/run/verify';
import { clipped } from '../../../domain/words/figures';
import { READ_DOCUMENT } from '../../../protocol/team/skill';
import type { Frame } from '../../context/window';
import { capabilitiesOf } from '../../model/capabilities';
import { choiceIn, choiceSchema } from '../../prompts/assignment';
import type { TaskConnection } from '../../task-connection';
import { withoutTemplateTags } from '../../tools/text-calls';
import type { Answer, TaskParts } from '../strategy';
import { beforeAndAfter } from './before-and-after';
import { askKind } from './closed-questions';
import { Lead } from './lead';
import { showStage } from './progress';
import { Repair } from './repair';
import { callSpelledOut, kindOf } from './request-kind';
import { shortFrame } from './short-prompt';

const UNCHANGED = 'No file was changed.';
const REASON_TOKENS = 80;
const REQUEST_CHARS = 1000;
const YES_OR_NO = ['yes', 'no'];
const WHETHER_RIGHT = '[Does the new code do what the request asks? Reply as {"choice": "yes" or "no"}.]';

/** A task that has begun goes on as it began, whatever its model is now. */
async function isSmall(connection: TaskConnection): Promise<boolean> {
  if (['r0', 'r0.0', 'vr0'].some((id) => connection.recorded(id))) return true;
  const first = connection.recorded('m0')?.input;
  const { small, toolMode } =
    (first?.kind === 'model' && first.capabilities) || (await capabilitiesOf(connection));
  return small && toolMode === 'constrained';
}

async function review(task: TaskParts): Promise<Answer> {
  const { assignment, connection } = task;
  const request = /for this request: ([^]*?)\n\n/.exec(assignment.task)?.[1] ?? '';
  // It cannot judge an answer in words. But a small coder may claim work that it has not done, so the user is told.
  if (assignment.material?.endsWith(`\n${UNCHANGED}`)) {
    await showStage(connection, 'none');
    const wantsChange =
      !connection.brief.read_only && (kindOf(request) ?? (await askKind(task, request))) !== 'question';
    if (wantsChange) await connection.warn('nothing_changed', UNCHANGED);
    return { text: APPROVE };
  }
  if (callSpelledOut(request)) return { text: APPROVE };
  await showStage(connection, 'review');
  const code = beforeAndAfter(assignment.material ?? '');
  const frame = (aside: string): Frame =>
    code
      ? {
          ...shortFrame(task),
          alone: true,
          task: `The request: ${clipped(request, REQUEST_CHARS)}\n\n${code}\n\n${aside}`,
        }
      : shortFrame(task, aside);
  const verdict = await task.conversation.ask({
    frame: () => frame(WHETHER_RIGHT),
    format: choiceSchema(YES_OR_NO),
    temperature: 0,
  });
  if (choiceIn(verdict.text, YES_OR_NO) !== 'no') return { text: APPROVE };
  const { text } = await task.conversation.ask({
    frame: () =>
      frame('[The new code does not do all that the request asks. Say in one sentence what is missing.]'),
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
  return coder && !other ? new Lead(task, coder.id).answer() : undefined;
}
