import { stat } from 'node:fs/promises';
import { basename, isAbsolute, resolve } from 'node:path';
import type { LocalContext } from 'muster/skill';
import { formatOf, readDocument } from '../shared/passages';
import { isWithheld } from '../shared/read';
import { PassageIndex } from './rank';

const MIB = 1024 * 1024;
const MAX_DOCUMENTS = 5000;
const MAX_TEXT_MIB = 20;

interface FolderIndex {
  index: PassageIndex;
  documents: number;
  /** Those that are damaged, too large or without text. */
  unread: string[];
  /** Those that the user keeps private. */
  withheld: string[];
}

/** The last folder's index serves again while none of its documents has changed. */
let last: { stamp: string; indexed: FolderIndex } | undefined;

function refuse(what: string): never {
  throw new Error(`The folder holds more than ${what}. Choose a folder inside it.`);
}

export async function indexFolder({ workspace, signal, log }: LocalContext): Promise<FolderIndex> {
  const listing = await workspace.list();
  // An attached file goes by its full path, which may lead through a hidden folder.
  const isDocument = (path: string): boolean =>
    formatOf(path) !== undefined && !/(^|\/)\./.test(isAbsolute(path) ? basename(path) : path);
  const [paths, withheld] = [listing.files.filter(isDocument), listing.withheld.filter(isDocument)];
  if (paths.length > MAX_DOCUMENTS) refuse(`${MAX_DOCUMENTS} documents`);
  const stats = await Promise.all(
    paths.map((path) => stat(resolve(workspace.root, path)).catch(() => undefined)),
  );
  const stamp = JSON.stringify([
    workspace.root,
    paths,
    withheld,
    stats.map((one) => [one?.mtimeMs, one?.size]),
  ]);
  if (last?.stamp === stamp && !listing.localOnly) return last.indexed;

  const documents = [];
  const unread: string[] = [];
  let characters = 0;
  for (const path of paths) {
    signal.throwIfAborted();
    const document = await readDocument(workspace, path).catch((error: Error) => {
      (isWithheld(error) ? withheld : unread).push(path);
      log(error.message, 'warn');
    });
    if (document) documents.push({ path, document });
    for (const line of document?.lines ?? []) characters += line.length;
    if (characters > MAX_TEXT_MIB * MIB) refuse(`${MAX_TEXT_MIB} MiB of text`);
  }
  const index = new PassageIndex();
  for (const { path, document } of documents) index.add(path, document);
  const indexed = { index, documents: documents.length, unread, withheld };
  last = listing.localOnly ? undefined : { stamp, indexed };
  return indexed;
}
