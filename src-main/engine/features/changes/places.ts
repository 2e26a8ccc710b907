// Where a new run works, and what it must be told of earlier turns' files.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { hasOwnModel, skillsOf } from '../../../domain/team/agents';
import { MAX } from '../../../protocol/limits';
import { WEB_SKILLS } from '../../../protocol/team/skill';
import type { Team } from '../../../protocol/team/team';
import type { Undone } from '../../../protocol/views/changes';
import { markOfNewCopy, versionsFolder } from '../../../workspace/versions/layout';
import type { Core } from '../../core';
import type { CopyOrder, Places } from './copies';
import type { VersionJobs } from './jobs';
import type { Point } from './moment';

export interface PlaceParts extends Pick<Core, 'home' | 'store'> {
  versions: VersionJobs;
}

const READING_SKILLS = [
  ...WEB_SKILLS,
  'read_document',
  'search_files',
  'search_documents',
  'list_files',
  'query_table',
  'draw_chart',
  'show_changes',
  'find_passages',
  'quote_passage',
  'answer_from_folder',
  'digest_files',
];

function mayWrite({ agents }: Team): boolean {
  return agents.some(
    (agent) =>
      agent.verify || hasOwnModel(agent) || skillsOf(agent).some((name) => !READING_SKILLS.includes(name)),
  );
}

export function copyOrder(
  { workspace, copied_from, subteams, team }: Places & { team: Team },
  point?: Point,
): CopyOrder {
  return {
    places: { workspace, ...(copied_from && { copied_from }), ...(subteams && { subteams }) },
    point,
    may_write: mayWrite(team),
  };
}

export async function withCopies<T>(
  { versions, home }: PlaceParts,
  run_id: string,
  order: CopyOrder,
  begin: (places: Places) => T | Promise<T>,
): Promise<T> {
  const places = await versions.ask('makeCopies', { run_id, order });
  try {
    const begun = await begin(places);
    void rm(markOfNewCopy(home, run_id), { force: true }).catch(() => {});
    return begun;
  } catch (error) {
    await versions.ask('sweep', [run_id]).catch(() => {});
    throw error;
  }
}

/** A chat that began in a copy goes on in it, as long as the team's workspace is the folder that was copied. */
export async function inChatsCopy<T extends Places>(
  { store: { journal }, versions }: PlaceParts,
  place: T,
  chat_id: string,
): Promise<T> {
  const last = journal.lastTurn(chat_id);
  const start = last && journal.startOf(last.run_id);
  if (!last || !start?.copied_from || start.imported) return place;
  await versions.ask('restoreCopies', last.run_id);
  const moved = <P extends Partial<Places>>(one: P): P => {
    const copy =
      one.workspace &&
      [start, ...(start.subteams ?? [])].find(({ copied_from }) => copied_from === one.workspace);
    return copy ? { ...one, workspace: copy.workspace, copied_from: copy.copied_from } : one;
  };
  return { ...moved(place), ...(place.subteams && { subteams: place.subteams.map(moved) }) };
}

export async function undoneInChat(
  { store: { journal }, versions, home }: PlaceParts,
  chat_id: string,
): Promise<Undone[]> {
  const turns = existsSync(versionsFolder(home)) ? journal.list({ chat_id, limit: MAX.historyTurns }) : [];
  const runIds = turns.map(({ run_id }) => run_id);
  // A damaged store must not keep the user from talking to the team.
  return runIds.length > 0 ? versions.ask('undone', runIds).catch(() => []) : [];
}
