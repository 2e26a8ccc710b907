// What the index's thread does. Each job can be repeated.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { attempt } from '../../domain/attempt';
import type { Bounds } from '../../workspace/bounds';
import { Reader } from '../../workspace/reader';
import { showCited } from './cited';
import { IndexDatabase, indexFileOf, isDamage, removeIndex } from './database';
import { INDEX_DAMAGED } from './limits';
import { listIndexes, prune } from './prune';
import { type Ranked, rank } from './rank';
import { type Unread, WITHHELD, dropDeletedRoots, readSome, rootsOf, scan } from './update';
import { type Hidden, type Meaning, isVisible, lacking, storeVectors } from './vectors';

/** A folder as one caller may see it. */
export interface View {
  bounds: Bounds;
  /** Paths of which nothing may show. */
  without: string[];
}

/** A scan finds the other names of secret files, which the jobs that follow it must know. */
let last: { key: string; reader: Reader } | undefined;

function readerOf(bounds: Bounds, isNew = false): Reader {
  const key = JSON.stringify(bounds);
  if (isNew || last?.key !== key) last = { key, reader: new Reader(bounds) };
  return last.reader;
}

async function using<T>(bounds: Bounds, work: (database: IndexDatabase) => T | Promise<T>): Promise<T> {
  const file = indexFileOf(bounds);
  try {
    return await IndexDatabase.use(file, work);
  } catch (error) {
    if (!isDamage(error)) throw error;
    removeIndex(file);
    throw new Error(INDEX_DAMAGED, { cause: error });
  }
}

/** The documents of other copies and chats, and those that the view leaves out. */
function hiddenFrom(database: IndexDatabase, { bounds, without }: View): Hidden {
  const input = [JSON.stringify(without), rootsOf(bounds)];
  const sql = `SELECT id FROM documents WHERE path IN (SELECT value FROM json_each(?))
    OR id NOT IN (SELECT document FROM files WHERE root IN (SELECT value FROM json_each(?)))`;
  return database.remember('hidden', input, () => JSON.stringify(database.column(sql, ...input)));
}

function contentsOf(database: IndexDatabase, hidden: Hidden) {
  const visible = `FROM documents WHERE id ${isVisible('?1')}`;
  return database.remember('contents', [hidden], () => ({
    documents: database.number(
      `SELECT count(*) ${visible} AND id IN (SELECT document FROM passages)`,
      hidden,
    ),
    unread: database.all<Unread>(
      `SELECT path, unread AS why ${visible} AND unread NOT NULL ORDER BY path`,
      hidden,
    ),
    withheld: database.column<string>(
      `SELECT path ${visible} AND version = ?2 ORDER BY path`,
      hidden,
      WITHHELD,
    ),
  }));
}

/** A link with a secret name may have been made to a file since that was read. */
async function notWithheld(bounds: Bounds, passages: Ranked[], most: number): Promise<Ranked[]> {
  const kept: Ranked[] = [];
  for (const passage of passages) {
    if (kept.length === most) break;
    const real = resolve(bounds.root, passage.path);
    const stats = attempt(() => statSync(real));
    const place = { real, named: real, path: passage.path };
    if (stats && !(await readerOf(bounds).withholding.withholds(place, { stats }))) kept.push(passage);
  }
  return kept;
}

export const JOBS = {
  /** The list of all documents is long, and is sent only if it is wanted. */
  scan: ({ bounds, withPaths }: { bounds: Bounds; withPaths: boolean }) =>
    using(bounds, async (database) => {
      prune(bounds.dataFolder, indexFileOf(bounds));
      dropDeletedRoots(database);
      const { paths, ...found } = await scan(database, bounds, readerOf(bounds, true));
      return { ...found, paths: withPaths ? paths : [], hasVectors: database.hasVectors };
    }),

  read: ({ bounds, paths }: { bounds: Bounds; paths: string[] }) =>
    using(bounds, (database) => readSome(database, bounds, readerOf(bounds), paths)),

  lacking: ({ model, most, ...view }: View & { model: string; most: number }) =>
    using(view.bounds, (database) => lacking(database, hiddenFrom(database, view), model, most)),

  store: ({ bounds, model, vectors }: { bounds: Bounds; model: string; vectors: [number, number[]][] }) =>
    using(bounds, (database) => storeVectors(database, model, vectors)),

  contents: (view: View) =>
    using(view.bounds, (database) => contentsOf(database, hiddenFrom(database, view))),

  search: ({
    question,
    meaning,
    most,
    ...view
  }: View & { question: string; meaning?: Meaning; most: number }) =>
    using(view.bounds, async (database) => {
      const hidden = hiddenFrom(database, view);
      const { passages, unknown_words } = rank(database, hidden, question, meaning);
      const kept = await notWithheld(view.bounds, passages, most);
      return { passages: kept, unknown_words, ...contentsOf(database, hidden) };
    }),

  cited: showCited,

  async sweep(dataFolder: string): Promise<void> {
    for (const { file } of listIndexes(dataFolder))
      await IndexDatabase.use(file, dropDeletedRoots).catch(() => attempt(() => removeIndex(file)));
  },
};
