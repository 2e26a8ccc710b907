// A task's answer in constrained mode. Whatever a small model need not write again, it cannot spoil.
import { toProblem } from '../../../domain/problem';
import { resultHeading } from '../../context/prompt';
import { OVERALL_REQUEST } from '../../prompts/assignment';
import { isCodeFile } from '../../tools/file-names';
import { VOTE } from '../../tools/names';
import { filesOf, holdsAnswers } from '../../tools/progress';
import { allFailed, plainResultText, succeeded } from '../../tools/results';
import { withoutTemplateTags } from '../../tools/text-calls';
import { frameWithoutTeam } from '../short-prompt';
import type { Answer, TaskParts } from '../strategy';
import { isStreamed } from '../streamed-answer';
import { choose, frameOf, requestOf } from './ask';
import { adoptable, filesToShow, findings, hasWrittenAll } from './ending';
import * as questions from './questions';

/** A reply that has this much of its prompt's wording is repeating it. */
const ECHO_CHARS = 24;
const CANNOT_WRITE = ['model_looping', 'model_empty_reply'];

/** An answer that is there already: what a lookup found, the files that were written, or a teammate's. */
export async function readyAnswer(task: TaskParts): Promise<Answer | undefined> {
  const found = findings(task);
  if (found !== undefined) return { text: found };
  const files = hasWrittenAll(task) ? filesToShow(task) : [];
  if (files.length > 0) return { text: files.map(({ block }) => block).join('\n\n') };
  const offer = adoptable(task);
  const verdict = offer && (await choose(task, questions.whetherToAdopt(offer.id), ['yes', 'no']));
  return offer && verdict?.choice === 'yes' ? { text: offer.text } : undefined;
}

/** A copied line may be made bold, or a heading. */
const unmarked = (line: string): string => line.replace(/^[\s#>*]+|[\s:*]+$/g, '');

/** Of a reply that copies its prompt, only the results are of use: not their headings, nor the request. */
function withoutCopies({ toolbox, assignment }: TaskParts, reply: string): string {
  const headings = toolbox.progress.calls.map((call) => unmarked(resultHeading(call)));
  if (!headings.some((heading) => reply.includes(heading))) return reply;
  const copied = new Set([
    ...headings,
    ...assignment.task.split('\n').flatMap((line) => unmarked(line) || []),
  ]);
  const own = reply.split('\n').filter((line) => !copied.has(unmarked(line)));
  return own.join('\n').trim();
}

/** Where the model cannot write its answer, that of each teammate is still worth having. Throws if there is none. */
export async function teammatesAnswers(
  { connection, toolbox, assignment }: TaskParts,
  error: unknown,
): Promise<Answer> {
  const cause = toProblem(error);
  const answers = toolbox.progress.calls.flatMap(({ teammate, outcome }) =>
    teammate && succeeded(outcome) ? `**${teammate.name}**\n\n${plainResultText(outcome)}` : [],
  );
  // A backup's answer is better, and so is the draft that was to be revised.
  const hasBetter = connection.brief.has_backup || connection.request.content.task_name === 'revise';
  if (!CANNOT_WRITE.includes(cause.code) || answers.length === 0 || assignment.options || hasBetter)
    throw error;
  await connection.warn(
    'no_own_answer',
    `${cause.message} So its teammates' answers are given as they stand.`,
  );
  return { text: answers.join('\n\n'), byMuster: true };
}

/** `unsatisfied` says that the model wanted more steps, and could make none. */
export async function writtenAnswer(task: TaskParts, unsatisfied: boolean): Promise<Answer> {
  const { conversation, toolbox, assignment } = task;
  const { calls, changes, choices } = toolbox.progress;
  const isPart = assignment.material?.startsWith(OVERALL_REQUEST) ?? false;
  const hasFindings = isPart && holdsAnswers(assignment.material ?? '');
  const isWordProblem = calls.length === 0 && questions.isWordProblem(choices);
  const isCalculation = isWordProblem || choices.includes('calculation');
  const aside = (): string =>
    questions.writeAnswer({
      request: requestOf(task),
      isPart,
      hasFindings,
      isCalculation,
      hasResults: calls.length > 0,
      failed: calls.length > 0 && allFailed(calls),
      idle: changes === 0 && toolbox.skills.some(({ effect }) => effect !== 'read'),
      saved: [...new Set(calls.flatMap(filesOf))],
      onlySavedCode: !task.verifier && calls.every((call) => filesOf(call).some(isCodeFile)),
      unsatisfied,
    });
  const alone = calls.length === 0 && !hasFindings && toolbox.specs().length === 0;
  const [first] = calls;
  const echoes = (): string[] => [aside(), ...(first ? [assignment.task, resultHeading(first)] : [])];
  const wordsOf = (said: string): string =>
    withoutTemplateTags(withoutCopies(task, said.replace(aside(), '')));
  const { text, reply } = await conversation.ask({
    frame: () => (isWordProblem ? frameWithoutTeam(task) : frameOf(task, alone ? undefined : aside())),
    answer: isStreamed(task) ? { until: echoes().map((one) => one.slice(0, ECHO_CHARS)) } : undefined,
    // Where facts or sums are at stake, any word but the likeliest is a risk.
    temperature: conversation.isSmall && (hasFindings || isCalculation) ? 0 : undefined,
    // A small model that begins by repeating the request goes on to copy its whole prompt. A copied tally will do.
    accepts: (said) =>
      wordsOf(said).trim() !== '' &&
      !(first && first.name !== VOTE && said.includes(`\n${resultHeading(first)}`)),
  });
  const words = wordsOf(text);
  const files = filesToShow(task).filter((file) => !text.includes(file.text));
  return {
    text: [words, ...files.map(({ block }) => block)].filter(Boolean).join('\n\n'),
    cutShort: reply.cut_short,
  };
}
