// The pictures and documents that the user has attached, or named, read for the model before its first call.
import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { formatOf, needsReader } from '../../documents/formats';
import { fileNameOf, splitMessage } from '../../domain/files/attached';
import { textOf } from '../../domain/messages';
import { READ_DOCUMENT } from '../../protocol/team/skill';
import { capabilitiesOf } from '../model/capabilities';
import type { TaskConnection } from '../task-connection';
import { ATTACHED_STEP } from '../tools/names';
import { picturesOf, plainResultText } from '../tools/results';
import type { Toolbox } from '../tools/toolbox';
import type { Assignment } from './assignment';

const MOST_FILES = 8;
/** A larger document is left to the agent, which may need only a part of it, or have a teammate for it. */
const SMALL_BYTES = 200_000;
const QUOTED_OR_WORD = /"[^"\n]{1,200}"|`[^`\n]{1,200}`|\S+/g;
const AROUND_A_NAME = /^["'`(]+|["'`).,;:!?]{1,4}$/g;

const isPicture = (path: string): boolean => formatOf(path) === 'picture';

/** Only those in the chat's own folders: anybody can write a message that looks as if it had a file. */
function attachedIn(message: string, { brief }: TaskConnection): string[] {
  return splitMessage(message)
    .files.filter(({ path, text }) => !text && needsReader(formatOf(path)))
    .map(({ path }) => path)
    .filter((path) => brief.skills.setup.attachments?.includes(dirname(path)));
}

/** A small model seldom opens a picture by itself, and makes little of one that comes as a result. */
async function picturesNamedIn(task: string, toolbox: Toolbox): Promise<string[]> {
  const words = splitMessage(task).words.match(QUOTED_OR_WORD) ?? [];
  const names = new Set(words.map((word) => word.replace(AROUND_A_NAME, '')));
  const named = [...names].filter((name) => isPicture(name) && !name.includes('://'));
  if (named.length === 0 || !toolbox.hasBuiltIn(READ_DOCUMENT)) return [];
  const { small, vision } = await capabilitiesOf(toolbox.connection);
  return small && vision ? named : [];
}

/** A question with no file of its own may be about the chat's last pictures, which earlier turns only name. */
async function lastPictures(connection: TaskConnection): Promise<string[]> {
  const earlier = connection.brief.history
    .map(({ prompt }) => attachedIn(prompt, connection).filter(isPicture))
    .findLast((paths) => paths.length > 0);
  return earlier && (await capabilitiesOf(connection)).vision ? earlier : [];
}

export async function withAttachedFiles(assignment: Assignment, toolbox: Toolbox): Promise<Assignment> {
  const { connection } = toolbox;
  const own = attachedIn(textOf(connection.request), connection);
  const named = own.length > 0 ? [] : await picturesNamedIn(assignment.task, toolbox);
  const earlier = own.length > 0 ? [] : await lastPictures(connection);
  const paths = [...own, ...named, ...earlier];
  if (paths.length === 0) return assignment;
  const hasOtherWay = toolbox.hasBuiltIn(READ_DOCUMENT) || connection.brief.delegates.length > 0;
  const texts = assignment.material ? [assignment.material] : [];
  const pictures: NonNullable<Assignment['pictures']> = [];
  for (const [at, path] of paths.slice(0, MOST_FILES).entries()) {
    if (earlier.includes(path) && toolbox.progress.attached.some((one) => named.includes(one))) break;
    const name = fileNameOf({ path });
    const isLarge = !isPicture(path) && ((await stat(path).catch(() => undefined))?.size ?? 0) > SMALL_BYTES;
    if (isLarge && hasOtherWay) continue;
    const outcome = await toolbox.runUnasked(`${ATTACHED_STEP}${at}`, {
      name: READ_DOCUMENT,
      arguments: { path },
    });
    // It may be one that is still to be made.
    if (named.includes(path) && outcome.kind === 'error') continue;
    const text = plainResultText(outcome);
    const isPartial = text.endsWith('call again with page 2.]');
    if (isPartial && hasOtherWay && !isPicture(path)) continue;
    if (isPartial && !hasOtherWay)
      await connection.warnOnce(
        'not_read',
        `Only the start of ${name} was read. For the rest, give the agent the skill ${READ_DOCUMENT}.`,
      );
    texts.push(`The attached file ${name}:\n${text}`);
    pictures.push(...picturesOf(outcome));
    if (!isPartial && outcome.kind === 'result') toolbox.progress.attached.push(path);
  }
  if (paths.length > MOST_FILES && !hasOtherWay) {
    const message = `Only ${MOST_FILES} attached files are read at once. Not read: ${paths
      .slice(MOST_FILES)
      .map((path) => fileNameOf({ path }))
      .join(', ')}.`;
    texts.push(`[${message}]`);
    await connection.warnOnce('not_read', message);
  }
  return { ...assignment, material: texts.join('\n\n') || undefined, pictures };
}

/** A file that the user adds to a task under way is only named to the model. */
export async function warnOfLateFiles(toolbox: Toolbox): Promise<void> {
  const { connection } = toolbox;
  if (toolbox.hasBuiltIn(READ_DOCUMENT)) return;
  const paths = connection.brief.inbox.flatMap((message) => attachedIn(textOf(message), connection));
  for (const path of paths)
    await connection.warnOnce(
      'not_read',
      `${fileNameOf({ path })} came while it was working, so it got only the name. Attach it to a new message.`,
    );
}
