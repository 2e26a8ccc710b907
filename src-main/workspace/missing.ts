// A workspace that does not exist is more often a slip than a wish, so only Muster's own folders are made unasked.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { attempt } from '../domain/attempt';
import { ProblemError, fail, problem, toProblem } from '../domain/problem';
import type { MissingWorkspace } from '../protocol/api';
import type { Problem } from '../protocol/problem';
import { isWithin, looksOf } from './paths';

/** What a team that is handed on calls the empty folder that it works in. Spelled right, such a name is no slip. */
const FOR_RESULTS = /^(?:work|workspace|files|out|output)$/;

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** The folder beside `path` whose name is nearest to its own, within this many slips. */
function nearest(path: string, slips: number): string | undefined {
  const [parent, wanted] = [dirname(path), looksOf(basename(path))];
  return (attempt(() => readdirSync(parent)) ?? [])
    .map((name) => ({ folder: join(parent, name), off: distance(looksOf(name), wanted) }))
    .filter(({ folder, off }) => off <= slips && isFolder(folder))
    .toSorted((a, b) => a.off - b.off)[0]?.folder;
}

/** The folder that exists and was probably meant. Any part of the path may hold the slip. */
function meantBy(path: string): string | undefined {
  if (existsSync(path)) return path;
  const parent = dirname(path) === path ? undefined : meantBy(dirname(path));
  return parent && nearest(join(parent, basename(path)), basename(path).length > 3 ? 2 : 1);
}

export function isOwnWorkspace(workspace: string, dataFolder: string): boolean {
  return ['workspaces', 'copies', 'manual'].some((name) => isWithin(workspace, join(dataFolder, name)));
}

/** Nothing, if it exists or is one of Muster's own. */
export function missingWorkspace(workspace: string, dataFolder: string): MissingWorkspace | undefined {
  if (existsSync(workspace) || isOwnWorkspace(workspace, dataFolder)) return undefined;
  const is_made =
    FOR_RESULTS.test(basename(workspace)) && isFolder(dirname(workspace)) && !nearest(workspace, 1);
  return is_made ? { is_made } : { is_made, meant: meantBy(workspace) };
}

export function problemOfMissing(workspace: string, { meant }: MissingWorkspace): Problem {
  return problem(
    'workspace_missing',
    `The workspace ${workspace} does not exist.${meant ? ` Did you mean ${meant}?` : ''}`,
    {
      hint: 'Correct the path, or make the folder.',
    },
  );
}

export async function makeWorkspace(workspace: string): Promise<void> {
  await mkdir(workspace, { recursive: true }).catch((error: unknown) =>
    fail('team_invalid', `The workspace ${workspace} cannot be made: ${toProblem(error).message}`, {
      hint: "Change the team's workspace.",
    }),
  );
}

/** Fails unless the folder exists, or may be made. */
export function refuseMistyped(workspace: string, dataFolder: string): void {
  const missing = missingWorkspace(workspace, dataFolder);
  if (missing && !missing.is_made) throw new ProblemError(problemOfMissing(workspace, missing));
}

export async function requireWorkspace(workspace: string, dataFolder: string): Promise<void> {
  refuseMistyped(workspace, dataFolder);
  await makeWorkspace(workspace);
}
