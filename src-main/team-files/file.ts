import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { mkdir, open, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { inLine } from '../disk/in-line';
import { writeWhole } from '../disk/write-whole';
import { ProblemError, fail, toProblem } from '../domain/problem';
import { MAX } from '../protocol/limits';
import type { Team } from '../protocol/team/team';
import { type ParsedTeam, parseTeam, readBack } from './parse';
import { type TeamFormat, formatTeam } from './save/format';
import { rewriteTeam } from './save/rewrite';
import { SavedTexts } from './save/saved-texts';
import { TOO_LARGE, refuse } from './source';

export interface TeamFile extends ParsedTeam {
  /** A hash of the file's content. */
  revision: string;
  text: string;
}

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;
export const revisionOf = (text: string | Buffer): string => hash('sha256', text);

/** The file as it is, which need not be a team. */
export async function readText(path: string): Promise<string> {
  try {
    const entry = await stat(path);
    if (!entry.isFile()) fail('team_invalid', `${path} is not a file.`);
    if (entry.size > MAX.teamFileBytes) refuse(path, 1, TOO_LARGE);
    const bytes = await readFile(path);
    if (!isUtf8(bytes)) refuse(path, 1, 'The file is not UTF-8 text. Save it again as UTF-8.');
    return bytes.toString();
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR')
      fail('not_found', `There is no file ${path}.`);
    return fail('team_invalid', `${path} cannot be read: ${toProblem(error).message}`);
  }
}

export async function readTeamFile(path: string): Promise<TeamFile> {
  const text = await readText(path);
  return { ...parseTeam(text, path), revision: revisionOf(text), text };
}

async function store(path: string, text: string): Promise<void> {
  await writeWhole(path, text);
  // The rename lasts only once its folder is synced. Windows cannot open a folder, and does not need to.
  if (process.platform === 'win32') return;
  const folder = await open(dirname(path), 'r');
  await folder.sync().finally(() => folder.close());
}

export function formatOf(path: string, text = ''): TeamFormat {
  return extname(path).toLowerCase() === '.json' || /^\s*\{\s*"/.test(text) ? 'json' : 'yaml';
}

async function create(path: string, team: Team): Promise<TeamFile> {
  const text = formatTeam(team, formatOf(path));
  const parsed = parseTeam(text, path);
  await mkdir(dirname(path), { recursive: true });
  // Claiming the name first keeps two hosts from creating the same file.
  await writeFile(path, '', { flag: 'wx' }).catch((error: unknown) => {
    throw codeOf(error) === 'EEXIST' ? fail('conflict', `${path} exists already.`) : error;
  });
  await store(path, text).catch(async (error: unknown) => {
    await rm(path, { force: true });
    throw error;
  });
  return { ...parsed, revision: revisionOf(text), text };
}

function requireRevision(path: string, content: string | Buffer, revision: string): void {
  if (revisionOf(content) === revision) return;
  fail('conflict', `${path} was changed by another program.`, { hint: 'Open it again to see the change.' });
}

const savedTexts = new SavedTexts();

async function replace(path: string, team: Team, revision: string): Promise<TeamFile> {
  const oldText = await readText(path);
  // A broken file has changed too, but its fault is what the user must hear of.
  const old = parseTeam(oldText, path);
  requireRevision(path, oldText, revision);
  if (isDeepStrictEqual(old.team, team)) return { ...old, revision, text: oldText };
  const text =
    savedTexts.textOf(path, oldText, team) ??
    rewriteTeam(
      oldText,
      old.team,
      team,
      formatOf(path, oldText),
      savedTexts.sourceOfReturned(path, old.team, team),
    );
  const parsed = parseTeam(text, path);
  await store(path, text);
  savedTexts.add(path, { team: old.team, text: oldText }, { team, text });
  return { ...parsed, revision: revisionOf(text), text };
}

/**
 * Saves atomically. With `revision` null it creates the file, and otherwise replaces exactly that revision;
 * anything else is a `conflict`. A broken file is never written over, and a broken team is never written.
 */
export async function writeTeamFile(path: string, team: Team, revision: string | null): Promise<TeamFile> {
  const next = readBack(team, (cause) => fail('team_invalid', `The team was not saved. ${cause}`));
  return inTurn(path, () => (revision === null ? create(path, next) : replace(path, next, revision)));
}

/**
 * Saves text to the letter, if it is a team. It replaces only `revision`, or without one whatever is there, broken
 * or not, once `keepOld` has taken that.
 */
export async function writeTeamText(
  path: string,
  text: string,
  revision: string | undefined,
  keepOld: (old: Buffer) => Promise<void>,
): Promise<TeamFile> {
  const parsed = parseTeam(text, path);
  return inTurn(path, async () => {
    // What is replaced is kept as a version, so it must be of a size to read.
    if (((await stat(path).catch(() => undefined))?.size ?? 0) > MAX.exchangeBytes)
      refuse(path, 1, TOO_LARGE);
    const old = await readFile(path).catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') throw error;
    });
    if (old && revision !== undefined) requireRevision(path, old, revision);
    if (old) await keepOld(old);
    await store(path, text);
    return { ...parsed, revision: revisionOf(text), text };
  });
}

/** A write waits for the one before, or both could pass the revision check. */
async function inTurn(path: string, write: () => Promise<TeamFile>): Promise<TeamFile> {
  try {
    return await inLine(resolve(path), write);
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    return fail('save_failed', `${path} could not be saved: ${toProblem(error).message}`, {
      retryable: true,
      hint: 'Check the free space on the disk, and that you may write to the folder.',
    });
  }
}
