// A small model cannot find its own way through a project, so each part of a project's team has a fixed routine.
import { APPROVE, REVISE } from '../../../domain/run/verdict';
import { PROJECT_TESTS } from '../../../domain/run/verify';
import type { JsonSchema } from '../../../protocol/team/model';
import { READ_DOCUMENT } from '../../../protocol/team/skill';
import type { Frame } from '../../context/window';
import { followsRoutine } from '../../model/capabilities';
import { NO_TESTS } from '../../tools/project-tests';
import type { Answer, TaskParts } from '../strategy';
import { beforeAndAfter } from './before-and-after';
import { askKind } from './closed-questions';
import { Lead } from './lead';
import { isDoubted, objectionTo } from './objection';
import { showStage } from './progress';
import { Repair } from './repair';
import { callSpelledOut, kindOf } from './request-kind';
import { shortFrame } from '../short-prompt';

const UNCHANGED = 'No file was changed.';
const NOT_READ = 'The change was not reviewed: a small model can judge only a short diff of text.';
const IN_DOUBT =
  'The reviewer doubts the change, but could show no fault. No test checks it, so read the diff.';
const REPLY_TOKENS = 150;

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
  const ask = async (question: string, format: JsonSchema): Promise<string> => {
    const frame = (): Frame => ({ ...shortFrame(task), alone: true, task: question });
    return (await task.conversation.ask({ frame, format, temperature: 0, maxTokens: REPLY_TOKENS })).text;
  };
  if (!code) await connection.warn('not_approved', NOT_READ);
  if (!code || !(await isDoubted(request, code, ask))) return { text: APPROVE };
  const objection = await objectionTo(request, code, ask);
  if (objection) return { text: `${REVISE}: ${objection}` };
  // Tests that pass outweigh a doubt with nothing behind it.
  if (assignment.material?.includes(NO_TESTS)) await connection.warn('not_approved', IN_DOUBT);
  return { text: APPROVE };
}

/** Undefined where no routine fits the task, which is then worked on as any other. */
export async function followRoutine(task: TaskParts): Promise<Answer | undefined> {
  const { connection, assignment, toolbox } = task;
  const { agent, delegates } = connection.brief;
  if (!(await followsRoutine(connection, ['r0', 'r0.0', 'vr0']))) return undefined;
  if (assignment.options) return assignment.options.includes(APPROVE) ? review(task) : undefined;
  const canRepair = [READ_DOCUMENT, 'search_files', 'edit_file'].every((name) => toolbox.hasBuiltIn(name));
  if (canRepair && agent.verify?.trim() === PROJECT_TESTS) return new Repair(task).answer();
  const [coder, other] = delegates;
  return coder && !other ? new Lead(task, coder.id).answer() : undefined;
}
