// A team's checks are files in a folder beside it, so that they go wherever the team goes.
import { existsSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Document, Scalar, isMap, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { writeWhole } from '../disk/write-whole';
import { attempt } from '../domain/attempt';
import { ProblemError, fail, toProblem } from '../domain/problem';
import { isRecord } from '../domain/record';
import { mergeEdits } from '../domain/team/merge';
import { CHECK_VERSION, Check, type CheckEntry } from '../protocol/team/checks';
import { readText } from './file';
import { YAML_STYLE } from './save/format';
import { describeSchemaIssue } from './schema-issue';
import type { Shape } from './shape';
import { type Source, readSource } from './source';
import { ValueReader } from './value';

const CHECK_FILE = /\.check\.ya?ml$/i;
/** A name with no folder, so that it lies where agents cannot write. */
export const CASES_FILE = /^(\.\/)?[^/\\]+\.([ct]sv|xlsx|jsonl)$/i;

export function checksFolder(teamPath: string): string {
  return join(dirname(teamPath), `${basename(teamPath).replace(/(\.team)?\.(ya?ml|json)$/i, '')}.checks`);
}

export const recordingPath = (checkPath: string): string => checkPath.replace(CHECK_FILE, '.replies.json');

/** Without quotes, YAML takes `{label}` for a map with no value. */
function takeBracesAsText({ document, text }: Source): void {
  visit(document, {
    Map(_, { flow, items, range }) {
      if (!flow || !range || items.length !== 1 || items[0]?.value !== null) return undefined;
      const written = text.slice(range[0], range[1]);
      return Object.assign(new Scalar(written), { range, source: written, type: Scalar.QUOTE_DOUBLE });
    },
  });
}

/** Reads as a team file is read, but refuses an unknown key: a misspelt expectation would always pass. */
export function parseCheck(text: string, fileName: string): Check {
  const source = readSource(text, fileName);
  if (source.document.has('cases')) takeBracesAsText(source);
  const reader = new ValueReader(source);
  const { refuseAt } = reader;
  const value = reader.read(z.toJSONSchema(Check, { io: 'input' }) as Shape);
  if (!isRecord(value))
    return refuseAt([], 'This is not a check: it must have the keys version, name and input.');
  if ('version' in value && Number(value.version) > CHECK_VERSION)
    refuseAt(['version'], `The check has a newer version than this Muster reads (${CHECK_VERSION}).`);
  for (const { path, message } of reader.warnings) refuseAt(path, message.replace(' has no effect', ''));
  const parsed = Check.safeParse(value, { reportInput: true });
  if (!parsed.success) {
    const issue = parsed.error.issues[0]!;
    return refuseAt(issue.path, describeSchemaIssue(issue));
  }
  if (parsed.data.cases !== undefined && !CASES_FILE.test(parsed.data.cases))
    refuseAt(['cases'], 'Name a CSV, XLSX or JSONL file that lies beside the check.');
  try {
    RegExp(parsed.data.expect.matches ?? '');
  } catch (error) {
    refuseAt(['expect', 'matches'], `${toProblem(error).message}.`);
  }
  return parsed.data;
}

async function readCheck(path: string): Promise<CheckEntry> {
  const entry = {
    id: basename(path).replace(CHECK_FILE, ''),
    path,
    recorded: existsSync(recordingPath(path)),
  };
  try {
    return { ...entry, check: parseCheck(await readText(path), path) };
  } catch (error) {
    return { ...entry, problem: toProblem(error) };
  }
}

async function checkPaths(teamPath: string): Promise<string[]> {
  const folder = checksFolder(teamPath);
  const names = existsSync(folder) ? await readdir(folder) : [];
  return names
    .filter((name) => CHECK_FILE.test(name))
    .toSorted()
    .map((name) => join(folder, name));
}

export async function listChecks(teamPath: string): Promise<CheckEntry[]> {
  const entries: CheckEntry[] = [];
  for (const path of await checkPaths(teamPath)) entries.push(await readCheck(path));
  return entries;
}

export async function findCheck(teamPath: string, id: string): Promise<CheckEntry> {
  const path = (await checkPaths(teamPath)).find((one) => basename(one).replace(CHECK_FILE, '') === id);
  return path ? readCheck(path) : fail('not_found', `The team has no check "${id}".`);
}

function formatCheck(check: Check): string {
  const document = new Document(check);
  visit(document, {
    Map(_, map) {
      map.flow = map.has('from');
    },
  });
  return document.toString(YAML_STYLE);
}

export async function saving<T>(path: string, write: () => Promise<T>): Promise<T> {
  try {
    return await write();
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    return fail('save_failed', `${path} could not be saved: ${toProblem(error).message}`);
  }
}

/** Under `slug`, or that with the first free number. */
export async function createCheck(teamPath: string, slug: string, check: Check): Promise<string> {
  const folder = checksFolder(teamPath);
  const text = formatCheck(check);
  parseCheck(text, 'The check');
  const taken = new Set((await checkPaths(teamPath)).map((path) => basename(path).toLowerCase()));
  let name = `${slug}.check.yaml`;
  for (let count = 2; taken.has(name); count++) name = `${slug}-${count}.check.yaml`;
  const path = join(folder, name);
  await saving(path, async () => {
    await mkdir(folder, { recursive: true });
    await writeFile(path, text, { flag: 'wx', flush: true });
  });
  return path;
}

/** Sets only the values that differ, so that the file's comments stay. */
export async function changeCheck(path: string, edited: Check, base?: Check): Promise<void> {
  const oldText = await readText(path);
  const old = parseCheck(oldText, path);
  const check =
    (base ? mergeEdits(base, edited, old) : edited) ??
    fail('conflict', `${path} was changed by another program, in a place that you edited too.`, {
      hint: 'Copy what you typed, and open the check again.',
    });
  const document = parseDocument(oldText);
  const patch = (at: string[], before: object, after: object): void => {
    const [was, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    for (const key of new Set([...was.keys(), ...now.keys()])) {
      if (isDeepStrictEqual(was.get(key), now.get(key))) continue;
      if (isMap(document.getIn([...at, key]))) patch([...at, key], was.get(key), now.get(key));
      else if (now.get(key) === undefined) document.deleteIn([...at, key]);
      else document.setIn([...at, key], now.get(key));
    }
  };
  patch([], old, check);
  const whole = formatCheck(check);
  const wanted = parseCheck(whole, path);
  const patched = document.toString(YAML_STYLE);
  // The patched text cannot be read if a key that the file spells in another way is in it twice.
  const readsRight = attempt(() => isDeepStrictEqual(parseCheck(patched, path), wanted));
  await saving(path, () => writeWhole(path, readsRight ? patched : whole));
}
