// The user's skills as files: made from a template, read into the editor, and saved from it.
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { derivedId } from '../../../bus/ids';
import { writeWhole } from '../../../disk/write-whole';
import { fail, toProblem } from '../../../domain/problem';
import type { SkillSource } from '../../../protocol/api';
import { MAX } from '../../../protocol/limits';
import { type TemplateKind, skillTemplate, skillTypes } from '../../../skills/catalog/templates';
import { isWithin, realPath } from '../../../workspace/paths';

function sourceOf(path: string, text: string): SkillSource {
  return { path, text, revision: derivedId(text) };
}

/** The editor reaches skills and nothing else. A link that the user put in a skill folder counts as in it. */
export async function requireSkillFile(path: string, folders: string[]): Promise<void> {
  const inside = folders.some((folder) => path !== folder && isWithin(path, folder));
  if (!inside || !/\.(m?ts|[cm]?js|py|md)$/i.test(await realPath(path))) {
    fail('not_permitted', `${path} is not a skill in one of this team's skill folders.`);
  }
}

/** What goes when a skill is removed: a SKILL.md, or a folder's entry file, takes its folder with it. */
export function extentOf(path: string, folders: string[]): string {
  const ownsFolder = /^(skill|index|__init__)\./i.test(basename(path)) && !folders.includes(dirname(path));
  return ownsFolder ? dirname(path) : path;
}

export async function createSkill(folder: string, kind: TemplateKind, name: string): Promise<SkillSource> {
  const template = skillTemplate(kind, name);
  const path = join(folder, template.path);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, template.text, { flag: 'wx' }).catch((error: NodeJS.ErrnoException) =>
    error.code === 'EEXIST'
      ? fail('conflict', `${path} exists already.`, { hint: 'Choose another name.' })
      : fail('save_failed', error.message),
  );
  for (const types of kind === 'typescript' ? skillTypes() : []) {
    await mkdir(dirname(join(folder, types.path)), { recursive: true });
    await writeWhole(join(folder, types.path), types.text);
  }
  return sourceOf(path, template.text);
}

export async function readSkill(path: string): Promise<SkillSource> {
  const { size } = await stat(path).catch(() => fail('not_found', `There is no file ${path}.`));
  if (size > MAX.skillFileBytes)
    fail(
      'too_large',
      `${path} is too large for this editor, which takes ${MAX.skillFileBytes / 2 ** 20} MiB. Open it in your own.`,
    );
  return sourceOf(path, await readFile(path, 'utf8'));
}

export async function saveSkill(path: string, text: string, revision: string): Promise<SkillSource> {
  if ((await readSkill(path)).revision !== revision) {
    fail('conflict', `${path} was changed by another program.`, {
      hint: 'Copy your edits, then open it again.',
    });
  }
  await writeWhole(path, text).catch((error: unknown) =>
    fail('save_failed', `${path} could not be saved: ${toProblem(error).message}`, { retryable: true }),
  );
  return sourceOf(path, text);
}
