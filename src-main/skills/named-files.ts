// The files that a call names, and what they mean for its approval.
import { resolve } from 'node:path';
import { isRecord } from '../domain/record';
import type { ApprovedFile, Preview } from '../protocol/events/approval';
import type { SkillInfo } from '../protocol/team/skill';
import { type Bounds, boundsOf } from '../workspace/bounds';
import { noteChange } from '../workspace/guards/code-changes';
import { runsCommands } from '../workspace/guards/command-files';
import { Withholding, isWithheld } from '../workspace/guards/withheld';
import { type Place, locate } from '../workspace/names';
import type { SkillCall } from './runner';

const PATH_KEY = /path|file|dir|folder|source|dest|target|output|^(src|dst|to|from)$/i;
const MAX_NAMED = 200;

function pathsIn(value: unknown, isPath = false): string[] {
  if (typeof value === 'string') return isPath && !value.includes('\n') ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, isPath));
  return isRecord(value)
    ? Object.entries(value).flatMap(([key, item]) => pathsIn(item, PATH_KEY.test(key)))
    : [];
}

/** The places in the workspace that the call's arguments name. The built-in skills that change things say so themselves. */
export async function placesNamed(
  bounds: Bounds,
  skill: SkillInfo,
  given: Record<string, unknown>,
): Promise<Place[]> {
  if (skill.source === 'skill_md' || (skill.source === 'builtin' && skill.effect !== 'read')) return [];
  const paths = [...new Set(pathsIn(given))].slice(0, MAX_NAMED);
  return (await Promise.all(paths.map((path) => locate(bounds, path, 'read').catch(() => [])))).flat();
}

/** A user's skill or an MCP tool writes by itself, so what it names counts as changed. */
export async function noteNamedChanges(skill: SkillInfo, call: SkillCall): Promise<void> {
  if (skill.effect === 'read' || skill.source === 'builtin') return;
  const bounds = await boundsOf(call.setup);
  await noteChange(
    bounds,
    (await placesNamed(bounds, skill, call.arguments)).map(({ path }) => path),
  );
}

/** Those of the places that need an approval of their own, for that use. */
export async function guardedAmong(
  bounds: Bounds,
  places: Place[],
  writes: boolean,
): Promise<ApprovedFile[]> {
  const withholding = new Withholding(bounds);
  const files: ApprovedFile[] = [];
  for (const place of places) {
    if (await isWithheld(withholding, place)) files.push({ path: place.path, guard: 'secret' });
    if (writes && (await runsCommands(bounds.root, place)))
      files.push({ path: place.path, guard: 'runs_commands' });
  }
  return files;
}

function pathsWith(files: ApprovedFile[], wanted: ApprovedFile['guard']): string[] {
  return [...new Set(files.filter(({ guard }) => guard === wanted).map(({ path }) => path))].sort();
}

/** Binds a preview to its files. A call that would need no approval gets one, if it names a secret file. */
export function withFiles(
  bounds: Bounds,
  own: Preview | undefined,
  files: ApprovedFile[],
): Preview | undefined {
  const [secrets, commandFiles] = [pathsWith(files, 'secret'), pathsWith(files, 'runs_commands')];
  if (!own && secrets.length === 0) return undefined;
  const noun = `the secret ${secrets.length > 1 ? 'files' : 'file'}`;
  const covered = `${noun} ${secrets.map((path) => resolve(bounds.copiedFrom ?? bounds.root, path)).join(', ')}`;
  const preview: Preview = own ?? {
    title: `Read ${noun} ${secrets.join(', ')}`,
    format: 'files',
    body: secrets.join('\n'),
    scope: covered,
  };
  const warnings = [
    secrets.length > 0 &&
      `What the agent reads in ${secrets.join(', ')} goes to its model, and into the run's journal.`,
    commandFiles.length > 0 &&
      `Other programs run commands from ${commandFiles.join(', ')}, outside any sandbox.`,
  ].filter(Boolean);
  const asksAlways = files.some(({ guard }) => guard === 'runs_commands' || guard === 'replaces_secret');
  return {
    ...preview,
    files: files.length > 0 ? files : undefined,
    ...(secrets.length > 0 && { standing: 'grant', scope: own ? `${own.scope}, with ${covered}` : covered }),
    ...(asksAlways && { standing: 'none', unprotected: true }),
    ...(warnings.length > 0 && {
      note: [...warnings, preview.note].filter(Boolean).join(' '),
      unprotected: true,
    }),
  };
}
