// How a workspace stood over time. Only what changes gets a new row, so any generation can be read back whole.
import { randomUUID } from 'node:crypto';
import type { Entry } from './scan';
import type { VersionStore } from './store';

interface Folder {
  id: number;
  generation: number;
  epoch: string;
}

export interface Update {
  /** New versions. */
  put: Entry[];
  /** The versions that are there, with later times or with their bytes now kept. */
  amended: Entry[];
  gone: string[];
}

const ENTRIES = `SELECT '[' || coalesce(group_concat(entry), '') || ']' AS entries FROM files WHERE folder = ?`;

/** The workspace that this process last scanned, so that the next scan reads only the rows written since. */
let cache: (Folder & { entries: Map<string, Entry> }) | undefined;

function folderOf(store: VersionStore, root: string): Folder | undefined {
  return store.get<Folder>('SELECT id, generation, epoch FROM folders WHERE path = ?', root);
}

function select(store: VersionStore, folder: Folder, where: string, ...values: number[]): Entry[] {
  return JSON.parse(
    store.get<{ entries: string }>(`${ENTRIES} AND ${where}`, folder.id, ...values)?.entries ?? '[]',
  );
}

export function generationOf(store: VersionStore, root: string): number {
  return folderOf(store, root)?.generation ?? 0;
}

/** The workspace as it was last seen. The map is reused by the next call. */
export function latestEntries(store: VersionStore, root: string): ReadonlyMap<string, Entry> {
  const folder = folderOf(store, root);
  if (!folder) return new Map();
  const known = cache?.epoch === folder.epoch && cache.generation <= folder.generation ? cache : undefined;
  const entries = known?.entries ?? new Map<string, Entry>();
  if (known) {
    const ended = 'SELECT path FROM files WHERE folder = ? AND touched > ? AND until IS NOT NULL';
    for (const { path } of store.all<Entry>(ended, folder.id, known.generation)) entries.delete(path);
  }
  for (const entry of select(store, folder, '+until IS NULL AND touched > ?', known?.generation ?? 0))
    entries.set(entry.path, entry);
  cache = { ...folder, entries };
  return entries;
}

export function latestEntry(store: VersionStore, root: string, path: string): Entry | undefined {
  const row = store.get<{ entry: string }>(
    'SELECT entry FROM files WHERE folder = (SELECT id FROM folders WHERE path = ?) AND path = ? AND until IS NULL',
    root,
    path,
  );
  return row && JSON.parse(row.entry);
}

export function entriesAt(store: VersionStore, root: string, generation: number): Map<string, Entry> {
  const folder = folderOf(store, root);
  const where = 'since <= ? AND (until IS NULL OR until > ?)';
  const entries = folder ? select(store, folder, where, generation, generation) : [];
  return new Map(entries.map((entry) => [entry.path, entry]));
}

/** Makes the next generation, unless nothing changed. Call it in a transaction. */
export function advance(store: VersionStore, root: string, { put, amended, gone }: Update): void {
  if (put.length + amended.length + gone.length === 0) return;
  store.run(
    `INSERT INTO folders (path, generation, epoch) VALUES (?, 1, ?)
     ON CONFLICT (path) DO UPDATE SET generation = generation + 1`,
    root,
    randomUUID(),
  );
  const { id = 0, generation = 0 } = folderOf(store, root) ?? {};
  const current = 'WHERE folder = ? AND path = ? AND until IS NULL';
  for (const path of generation === 1 ? [] : [...gone, ...put.map((entry) => entry.path)])
    store.run(`UPDATE files SET until = ?, touched = ? ${current}`, generation, generation, id, path);
  for (const entry of amended)
    store.run(
      `UPDATE files SET entry = ?, touched = ? ${current}`,
      JSON.stringify(entry),
      generation,
      id,
      entry.path,
    );
  for (const entry of put)
    store.run(
      'INSERT INTO files VALUES (?, ?, ?, NULL, ?, ?)',
      id,
      entry.path,
      generation,
      generation,
      JSON.stringify(entry),
    );
}
