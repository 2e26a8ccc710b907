// Brings an index up to date with its folder. Every file comes through `Reader`, so no secret file is ever stored.
import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute } from 'node:path';
import { attempt } from '../../domain/attempt';
import { fail, toProblem } from '../../domain/problem';
import type { Bounds } from '../../workspace/bounds';
import { Reader } from '../../workspace/reader';
import { formatOf, formatToSaveAs } from '../formats';
import { isSearched, readBlocks } from './blocks';
import type { IndexDatabase } from './database';
import { INDEX_LIMITS } from './limits';
import { type Passage, passagesOf, wholeText } from './passages';
import { termsOf } from './terms';

/** Some disks keep times in steps this long, so a file that is newer may change again and look the same. */
const TICK_MS = 2000;
const BATCH = { ms: 500, chars: 2_000_000 };
/** A small model reads no more. */
const MEANING_CHARS = 1200;
const FILE_MS = 120_000;
/** The version of a file that is withheld for its content. */
export const WITHHELD = 'withheld';

export interface Unread {
  path: string;
  /** A sentence, which begins with the file's name. */
  why: string;
}

export interface Scan {
  /** The documents, and those of them that are to be read. */
  paths: string[];
  changed: string[];
  /** Files of other kinds. */
  others: Unread[];
  withheld: string[];
}

interface Read {
  path: string;
  stamp: string;
  version: string;
  passages?: Passage[];
  unread?: string;
}

/** An attached file goes by its full path. */
const rootOf = (bounds: Bounds, path: string): string => (isAbsolute(path) ? dirname(path) : bounds.root);
export const rootsOf = ({ root, attachments = [] }: Bounds): string => JSON.stringify([root, ...attachments]);
export const nameOf = (path: string): string => (isAbsolute(path) ? basename(path) : path);
/** Word and Excel keep a `~$` file beside one that is open. */
const isShown = (path: string): boolean => !/(^|\/)(\.|~\$|(Thumbs\.db|desktop\.ini)$)/.test(nameOf(path));

function stampOf({ root }: Bounds, path: string): { stamp: string; isSettled: boolean } {
  const stats = attempt(() => statSync(isAbsolute(path) ? path : `${root}/${path}`));
  if (!stats) return { stamp: 'gone', isSettled: false };
  const { ino, size, mtimeMs, ctimeMs } = stats;
  return {
    stamp: `${ino} ${size} ${mtimeMs} ${ctimeMs}`,
    isSettled: Math.abs(Date.now() - ctimeMs) > TICK_MS,
  };
}

function otherKind(path: string): Unread {
  const saveAs = formatToSaveAs(path);
  const why = saveAs
    ? `is in a format that cannot be read. Save it as ${saveAs}.`
    : `is ${formatOf(path) === 'picture' ? 'a picture' : 'no document'}.`;
  return { path, why: `${nameOf(path)} ${why}` };
}

function stampsOf(database: IndexDatabase, roots: string): ReadonlyMap<string, string> {
  const sql =
    'SELECT json_group_array(json_array(path, stamp)) FROM files WHERE root IN (SELECT value FROM json_each(?))';
  return database.remember(
    'stamps',
    [roots],
    () => new Map(JSON.parse(database.column<string>(sql, roots)[0] ?? '[]')),
  );
}

/** Forgets the files that are gone, and says which are new or changed. */
export async function scan(database: IndexDatabase, bounds: Bounds, reader: Reader): Promise<Scan> {
  const listing = await reader.list('.');
  const [paths, others]: [string[], Unread[]] = [[], []];
  for (const path of listing.files.filter(isShown))
    if (isSearched(path)) paths.push(path);
    else others.push(otherKind(path));
  if (paths.length > INDEX_LIMITS.documents) {
    const most = INDEX_LIMITS.documents.toLocaleString('en');
    fail('too_large', `The folder holds more than ${most} documents. Choose a folder inside it.`);
  }
  const known = stampsOf(database, rootsOf(bounds));
  const changed = paths.filter((path) => known.get(path) !== stampOf(bounds, path).stamp);
  const present = new Set(paths);
  const gone = [...known.keys()].filter((path) => !present.has(path));
  if (gone.length > 0)
    database.transaction(() => {
      for (const path of gone)
        database.run('DELETE FROM files WHERE root = ? AND path = ?', rootOf(bounds, path), path);
      database.dropUnused();
    });
  return {
    paths,
    changed,
    others,
    withheld: listing.withheld.filter((one) => isShown(one) && isSearched(one)),
  };
}

const idOf = (database: IndexDatabase, path: string, version: string): number =>
  database.number('SELECT id FROM documents WHERE path = ? AND version = ?', path, version);

async function contentOf(bytes: Buffer, path: string): Promise<Pick<Read, 'passages' | 'unread'>> {
  const name = nameOf(path);
  try {
    const document = await readBlocks(bytes, name, AbortSignal.timeout(FILE_MS));
    const unread = [...document.unread];
    const passages: Passage[] = [];
    let room = INDEX_LIMITS.fileChars;
    for (const passage of passagesOf(document)) {
      if ((room -= passage.columns.length + passage.text.length) < 0) {
        unread.push(`all after its first ${INDEX_LIMITS.fileChars.toLocaleString('en')} characters`);
        break;
      }
      passages.push(passage);
    }
    return {
      passages,
      unread: unread.length > 0 ? `${name} was read without ${unread.join('; ')}.` : undefined,
    };
  } catch (error) {
    const { message } = toProblem(error);
    return { unread: message.startsWith(name) ? message : `${name} cannot be read: ${message}` };
  }
}

async function read(database: IndexDatabase, bounds: Bounds, reader: Reader, path: string): Promise<Read> {
  const { stamp, isSettled } = stampOf(bounds, path);
  try {
    const { bytes, version } = await reader.bytes(path);
    const file = { path, version, stamp: isSettled ? stamp : '' };
    if (idOf(database, path, version)) return file;
    if (database.bytes < INDEX_LIMITS.indexBytes) return { ...file, ...(await contentOf(bytes, path)) };
    return { path, stamp: '', version: 'full', unread: `${nameOf(path)} has no room in the folder's index.` };
  } catch (error) {
    // The cause may lie outside the file, so it is tried again at each search.
    const { code, message } = toProblem(error);
    if (code === 'withheld') return { path, stamp: '', version: WITHHELD };
    const isLarge = code === 'too_large';
    return {
      path,
      stamp: '',
      version: code,
      unread: isLarge ? message : `${nameOf(path)} cannot be opened.`,
    };
  }
}

/** What a passage's vector is made from. */
export function meaningOf(path: string, { headings, ...passage }: Passage): string {
  const title = basename(path).replace(/\.\w+$/, '');
  const said = wholeText(passage).replace(/^[|\s-]+$|\]\([^()\s]*\)/gm, '');
  return `${[title, ...headings.slice(-2)].join(': ')}\n${said}`
    .slice(0, MEANING_CHARS)
    .replace(/\p{Cs}/gu, '');
}

function addPassages(database: IndexDatabase, document: number, path: string, passages: Passage[]): void {
  // A vector says little of rows of figures, and a long table would hold up all other files.
  const embedded = ['csv', 'xlsx'].includes(formatOf(path)) ? INDEX_LIMITS.embeddedOfSheet : Infinity;
  const ofSheet = new Map<string, number>();
  const indexed = (text: string): string => termsOf(text).join(' ');
  for (const passage of passages) {
    const { place, headings, columns, text } = passage;
    const sheet = place.startsWith('sheet ') ? place : '';
    const count = (ofSheet.get(sheet) ?? 0) + 1;
    ofSheet.set(sheet, count);
    const hash = createHash('sha256').update(meaningOf(path, passage)).digest('base64').slice(0, 16);
    const { id } = database.run(
      'INSERT INTO passages VALUES (NULL, ?, ?, ?)',
      document,
      hash,
      Number(count <= embedded),
    );
    database.run('INSERT INTO texts VALUES (?, ?)', id, JSON.stringify(passage));
    database.run(
      'INSERT INTO words (rowid, heading, above, text) VALUES (?, ?, ?, ?)',
      id,
      indexed(headings.at(-1) ?? sheet.slice('sheet '.length)),
      indexed([nameOf(path).replace(/\.\w+$/, ''), ...headings.slice(0, -1), columns].join(' ')),
      // A link's address is no part of what is said.
      indexed(text.replace(/\]\([^()\s]*\)/g, ']')),
    );
  }
}

function store(
  database: IndexDatabase,
  bounds: Bounds,
  { path, stamp, version, passages, unread }: Read,
): void {
  let document = idOf(database, path, version);
  if (!document) {
    // It was there when the file was read, and another process has dropped it since.
    if (!passages && !unread && version !== WITHHELD) return;
    document = database.run('INSERT INTO documents VALUES (NULL, ?, ?, ?)', path, version, unread ?? null).id;
    addPassages(database, document, path, passages ?? []);
    // What an edit has left as it was keeps its vectors.
    database.run(
      `INSERT OR IGNORE INTO vectors SELECT NULL, new.id, model, new.document, vector FROM documents
       CROSS JOIN passages new ON new.document = ?1
       CROSS JOIN passages old ON old.document = documents.id AND old.hash = new.hash
       CROSS JOIN vectors ON passage = old.id WHERE path = ?2 AND documents.id != ?1`,
      document,
      path,
    );
  }
  // A file that is tried at each search must not count as a change each time.
  database.run(
    `INSERT INTO files VALUES (?1, ?2, ?3, ?4)
     ON CONFLICT DO UPDATE SET stamp = ?3, document = ?4 WHERE stamp != ?3 OR document != ?4`,
    rootOf(bounds, path),
    path,
    stamp,
    document,
  );
  database.run(
    'DELETE FROM documents WHERE path = ? AND NOT EXISTS (SELECT 1 FROM files WHERE document = documents.id)',
    path,
  );
}

/** Reads the first few of the files, and says how many. The file is locked only while they are stored. */
export async function readSome(
  database: IndexDatabase,
  bounds: Bounds,
  reader: Reader,
  paths: string[],
): Promise<number> {
  const batch: Read[] = [];
  const deadline = performance.now() + BATCH.ms;
  let chars = 0;
  for (const path of paths) {
    const file = await read(database, bounds, reader, path);
    batch.push(file);
    for (const { text } of file.passages ?? []) chars += text.length;
    if (performance.now() > deadline || chars > BATCH.chars) break;
  }
  database.transaction(() => batch.forEach((file) => store(database, bounds, file)));
  return batch.length;
}

/** Forgets the copies and the attached files that have been deleted, and leaves no word of them in the file. */
export function dropDeletedRoots(database: IndexDatabase): void {
  const roots = database.remember('roots', [], () =>
    database.column<string>('SELECT DISTINCT root FROM files'),
  );
  const gone = roots.filter((root) => !existsSync(root));
  if (gone.length === 0) return;
  database.transaction(() => {
    for (const root of gone) database.run('DELETE FROM files WHERE root = ?', root);
    database.dropUnused();
  });
  database.scrub();
}
