// A chat's changes as its agents are told them: numbered through all of its turns.
import { groupBy } from '../../../domain/groups';
import { fail } from '../../../domain/problem';
import { counted } from '../../../domain/words/figures';
import type { JournalReader } from '../../../journal/reader';
import { BUILT_IN_NAMES } from '../../../protocol/team/skill';
import type { NamedDiff, PastChange, Undoing } from '../../../protocol/views/changes';
import { hasSecretName } from '../../../workspace/guards/secret-files';
import { realPath } from '../../../workspace/paths';
import { type ChangeRow, type Difference, stepKey, taskOfKey } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';
import { diffVersions } from './diff';
import { listedChanges } from './net';
import { plan } from './plan';
import { eventsLike, ownChanges, stepsWithChanges } from './record';
import { restore } from './restore';

const MOST = { changes: 100, filesOfChange: 10, diffs: 200, diffChars: 200_000 };
const TOOL_CACHE = /(^|\/)\.[^/]*cache\//;

export interface Chat {
  /** Oldest first, and the current run last. */
  run_ids: string[];
  /** The asking agent's. A fork's earlier turns changed the real folder, which is not its to touch. */
  workspace: string;
}

const filesIn = (rows: ChangeRow[]) => listedChanges(rows).filter(({ path }) => !TOOL_CACHE.test(path));

async function numbered(store: VersionStore, { run_ids, workspace }: Chat) {
  const root = await realPath(workspace);
  return run_ids
    .flatMap((run_id, turn) =>
      stepsWithChanges(ownChanges(store, run_id)).map((group, at) => ({
        ...group,
        turn: turn + 1,
        place: at + 1,
      })),
    )
    .filter(({ rows }) => rows.every(({ step }) => step.folder === root) && filesIn(rows).length > 0);
}

async function changeOf(store: VersionStore, chat: Chat, number: number) {
  const all = await numbered(store, chat);
  return (
    all[number - 1] ??
    fail('not_found', `There is no change ${number}: this chat has made ${counted(all.length, 'change')}.`)
  );
}

/** By the id of each revision in a run, the task whose work it revises. */
function revisionsIn(journal: JournalReader, runId: string): [string, string][] {
  return eventsLike(journal, runId, '%"via":"revise"%').flatMap((event) =>
    event.type === 'message' && event.task_id ? [[event.message.message_id, event.task_id]] : [],
  );
}

export async function listForAgent(
  store: VersionStore,
  journal: JournalReader,
  chat: Chat,
): Promise<PastChange[]> {
  const groups = await numbered(store, chat);
  const runs = new Set(groups.map(({ step }) => step.run_id));
  const revised = new Map([...runs].flatMap((runId) => revisionsIn(journal, runId)));
  const all = groups.map((group, at) => {
    const taskId = taskOfKey(group.step.key);
    return { ...group, change: at + 1, work: revised.get(taskId) ?? taskId };
  });
  return all.slice(-MOST.changes).map(({ change, turn, work, step, rows }) => {
    const ofTurn = all.filter((other) => other.turn === turn);
    const works = [...new Set(ofTurn.map((other) => other.work))];
    const lasting = filesIn(ofTurn.flatMap((other) => (other.work === work ? other.rows : [])));
    const files = filesIn(rows);
    const shown = files.slice(0, MOST.filesOfChange).map((net) => ({
      path: net.path,
      change: net.change,
      undone: net.rows.every(({ undone_by }) => undone_by !== null),
    }));
    return {
      change,
      turn,
      ...(works.length > 1 && { task: works.indexOf(work) + 1 }),
      ...(lasting.length === 0 && { no_effect: true as const }),
      agent_id: step.agent_id,
      title: step.title,
      files: shown,
      more: files.length - shown.length,
    };
  });
}

/** By each file's last path, its first. A step moved a file if it deleted one and added another with the same bytes. */
function originsIn(steps: Difference[][]): Map<string, string> {
  const origins = new Map<string, string>();
  for (const files of steps) {
    const deleted = files.filter(({ after }) => !after);
    const gone = groupBy(deleted, ({ before }) => before?.hash);
    for (const { path, before, after } of files) {
      const from = !before && after?.hash && gone.get(after.hash)?.shift()?.path;
      if (from) origins.set(path, origins.get(from) ?? from);
    }
  }
  return origins;
}

/** A file that was moved is compared with what it was at its old path. */
function diffsOf(store: VersionStore, files: Difference[], origins = originsIn([files])): NamedDiff[] {
  const deleted = new Map(files.filter(({ after }) => !after).map(({ path, before }) => [path, before]));
  const moves = new Map(
    files.flatMap(({ path, before }) => {
      const from = origins.get(path);
      return !before && from && deleted.has(from) ? [[path, from] as const] : [];
    }),
  );
  const destinations = new Map([...moves].map(([to, from]) => [from, to]));
  let room = MOST.diffChars;
  return files.map(({ path, before, after }, at) => {
    if (destinations.has(path)) return { path, note: `Moved to ${destinations.get(path)}.` };
    const from = moves.get(path);
    // A secret file's text stays hidden under its new name.
    const versions = {
      path: from && hasSecretName(from) ? from : path,
      before: deleted.get(from ?? '') ?? before,
      after,
    };
    const diff = at < MOST.diffs ? diffVersions(store, versions) : undefined;
    if (!diff || (diff.text?.length ?? 0) > room)
      return { path, note: 'Changed. There is no room to show how.' };
    room -= diff.text?.length ?? 0;
    const note = [from && `Moved here from ${from}.`, diff.note].filter(Boolean).join(' ');
    return { path, text: diff.text, note: note || undefined };
  });
}

export async function diffOfChange(store: VersionStore, chat: Chat, change: number): Promise<NamedDiff[]> {
  return diffsOf(store, filesIn((await changeOf(store, chat, change)).rows));
}

/** What the steps of these tasks come to. What commands made, such as a build, stands last. */
export function diffOfTasks(store: VersionStore, run_id: string, task_ids: string[]): NamedDiff[] {
  const rows = ownChanges(store, run_id).filter(
    ({ step, undone_by }) =>
      undone_by === null && task_ids.some((id) => step.key.startsWith(stepKey(id, ''))),
  );
  const isBySkill = (some: ChangeRow[]): number =>
    Number(some.some(({ step }) => BUILT_IN_NAMES.includes(step.title)));
  const files = [...new Map(filesIn(rows).map((net) => [net.path, net])).values()];
  return diffsOf(
    store,
    files.toSorted((a, b) => isBySkill(b.rows) - isBySkill(a.rows)),
    originsIn(stepsWithChanges(rows).map((step) => step.rows)),
  );
}

export type UndoOrder = { chat: Chat; change: number; path?: string; dry_run: boolean };

/** All of it is taken back or nothing, since half of a move would leave two files or none. */
export async function undoForAgent(
  store: VersionStore,
  journal: JournalReader,
  { chat, change, path, dry_run }: UndoOrder,
): Promise<Undoing & { run_id: string }> {
  const { step, place } = await changeOf(store, chat, change);
  const { run_id } = step;
  const request = { run_id, action: 'undo' as const, step: place, paths: path ? [path] : undefined };
  const planned = await plan(store, journal, request);
  const tried = await restore(store, { ...request, dry_run: true }, planned);
  const { done, left } = dry_run || tried.left.length > 0 ? tried : await restore(store, request, planned);
  return {
    run_id,
    done: diffsOf(store, done),
    left: left.map(({ path: leftPath, reason }) => ({ path: leftPath, reason })),
  };
}
