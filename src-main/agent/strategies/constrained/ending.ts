// What a task has in hand that could end it, in constrained mode.
import { asText } from '../../../domain/messages';
import { ProblemError } from '../../../domain/problem';
import { isRecord } from '../../../domain/record';
import { USER } from '../../../protocol/hiacp';
import { READ_MORE } from '../../context/budget';
import { filesOf, onlyWrites } from '../../tools/progress';
import { fieldsOf, foundNothing, picturesOf, resultText, succeeded } from '../../tools/results';
import type { TaskParts } from '../strategy';
import { fileNamesIn } from '../../tools/file-names';
import { fencedFile } from './fenced-blocks';
import { longArgumentOf } from './long-argument';
import { toolsOf } from './menu';

/** Results up to this size are passed on as they are, and files shown. */
const SHORT_CHARS = 1500;
/** A shorter answer is quickly put into the lead's own words. */
const ADOPTED_FROM_CHARS = 200;

/** Whether a teammate asked this agent directly, for work and not for a vote or a review. */
export function isAskedByTeammate({ connection: { request }, assignment }: TaskParts): boolean {
  return request.sender_id !== USER && request.conversation_id === request.message_id && !assignment.options;
}

/** Whether that is so, and looking things up is all that the agent can do. */
export function looksUpForTeammate(task: TaskParts): boolean {
  const { skills } = task.toolbox;
  const reads = skills.length > 0 && skills.every(({ effect }) => effect === 'read');
  return isAskedByTeammate(task) && reads && task.connection.brief.delegates.length === 0;
}

/** What such an agent found, if that is short. If it found nothing it fails, so that the asker tries another way. */
export function findings(task: TaskParts): string | undefined {
  const { calls, planned } = task.toolbox.progress;
  if (!planned || task.connection.brief.agent.relay === false || !looksUpForTeammate(task)) return undefined;
  if (calls.some(({ outcome }) => picturesOf(outcome).length > 0)) return undefined;
  const found = calls.filter(({ outcome }) => succeeded(outcome));
  const miss = calls.findLast(({ outcome }) => foundNothing(outcome))?.outcome;
  if (found.length === 0 && miss?.kind === 'error') throw new ProblemError(miss.problem);
  const text = found.map(({ outcome }) => resultText(outcome)).join('\n\n');
  return text !== '' && text.length <= SHORT_CHARS ? text : undefined;
}

/** The last teammate's answer, if it could be the whole answer: it is the only one, or was written from all the others. */
export function adoptable({
  toolbox: { progress },
  assignment,
}: TaskParts): { id: string; text: string } | undefined {
  const done = progress.calls.filter(({ outcome }) => succeeded(outcome));
  const last = progress.calls.at(-1);
  const mate = last?.teammate;
  if (!progress.planned || assignment.options || !mate || last !== done.at(-1)) return undefined;
  const { response: text } = fieldsOf(last.outcome);
  if (mate.work === 'looks_up' || typeof text !== 'string') return undefined;
  const showsFile = onlyWrites(mate) && mate.work === 'acts' && text.endsWith('```');
  if (text.length < ADOPTED_FROM_CHARS && !showsFile) return undefined;
  const others = done.filter(({ teammate }) => teammate?.id !== mate.id);
  const sumsUp =
    onlyWrites(mate) &&
    progress.shares(mate) &&
    others.every(({ teammate }) => teammate && teammate.work !== 'writes') &&
    (text.includes('```') ||
      !others.some(({ outcome }) => asText(fieldsOf(outcome).response).includes('```')));
  return others.length === 0 || sumsUp ? { id: mate.id, text } : undefined;
}

/** The files that the task wrote whole, as they now stand, if they are short. A skill's result may show one itself. */
export function filesToShow({ toolbox: { progress } }: TaskParts): { text: string; block: string }[] {
  const latest = new Map(
    (progress.planned ? progress.calls : []).flatMap((call) => filesOf(call).map((path) => [path, call])),
  );
  return [...latest].flatMap(([path, { arguments: given, outcome }]) => {
    const result = resultText(outcome);
    if (result.endsWith('```')) return [{ text: result, block: result }];
    const text = isRecord(given) ? given.content : undefined;
    const isShort = typeof text === 'string' && text.length <= SHORT_CHARS;
    return isShort ? [{ text: text.trim(), block: `\`${path}\`:\n\n${fencedFile(text, path)}` }] : [];
  });
}

/** An agent that can only write files is done once it has written one, and each that its task names. */
export function hasWrittenAll({ toolbox, assignment, connection }: TaskParts): boolean {
  const { calls, lastRound, planned } = toolbox.progress;
  const hasOnlyWriting =
    connection.brief.delegates.length === 0 &&
    toolsOf(toolbox).every((tool) => tool.name === READ_MORE || longArgumentOf(tool));
  const written = calls.flatMap(filesOf);
  const named = fileNamesIn(assignment.task);
  const hasAll = named.every((name) => written.some((path) => path.endsWith(name)));
  return planned && hasOnlyWriting && hasAll && lastRound.every((call) => filesOf(call).length > 0);
}
