// One merge of a coder's own copy, and what its agent is told of a conflict.
import { fail } from '../../domain/problem';
import { someOf } from '../../domain/words/figures';
import { CONFLICT_MARKERS, type Landing, type MergeResult, SET_ASIDE } from '../../protocol/frames/own-copy';
import type { TaskConnection } from '../task-connection';

const MOST_NAMED = 30;

export function describeConflicts(conflicts: string[]): string {
  const marked = conflicts.filter((path) => !path.endsWith(SET_ASIDE));
  const aside = conflicts.filter((path) => path.endsWith(SET_ASIDE));
  const { own, between, other } = CONFLICT_MARKERS;
  return [
    'The work is not done: somebody else has changed the same files, and their changes are now in your copy.',
    marked.length > 0 &&
      `Read ${someOf(marked, MOST_NAMED)} again. Each conflict has your lines after "${own}", and theirs between "${between}" and "${other}". Put lines that do what both meant in its place, without those three markers.`,
    aside.length > 0 &&
      `Your side of a file that could not be merged is in ${someOf(aside, MOST_NAMED)}. The file without that ending is as they left it. Make it what both meant, and delete the ${SET_ASIDE} file.`,
  ]
    .filter(Boolean)
    .join('\n');
}

export async function merge(
  connection: TaskConnection,
  step_id: string,
  landing: Landing,
): Promise<MergeResult> {
  let result = await connection.call('merge_copy', { step_id, landing });
  // Only now, since `verify` may have needed a server. The copy goes, so all that they write must be merged first.
  if (result.merged && result.running) {
    for (const id of result.running) await connection.call('stop_command', { id });
    const rest = await connection.call('merge_copy', { step_id, landing: 'always' });
    const merged = rest.merged && [...new Set([...result.merged, ...rest.merged])];
    result = { ...rest, came: result.came + rest.came, merged };
  }
  if (result.left?.length)
    await connection.warn('not_merged', `Not all of its own copy was merged. ${result.left.join(' ')}`);
  return result;
}

/** A handoff ends the task, so whoever takes it over must find its changes. */
export async function mergeBeforeHandoff(connection: TaskConnection, step_id: string): Promise<void> {
  if (!connection.brief.may_copy || !(await connection.call('needs_merge', { step_id }))) return;
  const { conflicts } = await merge(connection, step_id, 'always');
  if (conflicts.length > 0) fail('invalid_call', describeConflicts(conflicts));
}
