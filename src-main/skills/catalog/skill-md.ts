import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { decodeBuffer } from 'encoding-sniffer';
import { glob } from 'tinyglobby';
import { parse } from 'yaml';
import { z } from 'zod';
import { fail } from '../../domain/problem';
import { MAX } from '../../protocol/limits';
import type { SkillInfo } from '../../protocol/team/skill';
import { isWithin, realPath } from '../../workspace/paths';
import { SkillName, checked } from './definition';
import { type Stamp, extend, isCurrent } from './stamp';

const MAX_LISTED_FILES = 100;
const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)/ms;

// Both forms have more keys, which say nothing that a model needs.
const FrontMatter = z.object({ name: SkillName.optional(), description: z.string().trim().min(1) });

async function readText(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) fail('not_found', `This skill has no file ${basename(path)}.`);
  if (stats.size > MAX.resultChars)
    fail('too_large', `${basename(path)} has more than ${MAX.resultChars} bytes.`);
  return decodeBuffer(await readFile(path), { defaultEncoding: 'utf-8' }).replace(/\r\n?/g, '\n');
}

/** Published skills often have a colon in an unquoted description, and copied ones have no-break spaces. */
function lenient(head: string): string {
  return head
    .replaceAll('\u00A0', ' ')
    .replace(/^description: +([\p{L}\d].*)$/mu, (line, text: string) =>
      text.includes(': ') ? `description: >-\n  ${text}` : line,
    );
}

export function parseSkillMd(text: string): z.infer<typeof FrontMatter> & { body: string } {
  const match = FRONT_MATTER.exec(text);
  if (match?.index !== 0)
    fail('skill_load_failed', 'It must begin with a name and a description between two --- lines.');
  const [, head = '', body = ''] = match;
  const fields: unknown = parse(`\n${lenient(head)}`, { schema: 'failsafe', logLevel: 'error' });
  return {
    ...checked(FrontMatter, fields, 'Its front matter is not valid', 'skill_load_failed'),
    body: body.trim(),
  };
}

const known = new Map<string, { stamp: Stamp; skill: SkillInfo }>();

export async function describeSkillMd(path: string): Promise<SkillInfo> {
  const last = known.get(path);
  if (last && (await isCurrent(last.stamp))) return last.skill;
  const entry = { stamp: await extend(new Map(), [path]), skill: await readInfo(path) };
  known.set(path, entry);
  return entry.skill;
}

async function readInfo(path: string): Promise<SkillInfo> {
  const { name, description } = parseSkillMd(await readText(path));
  return {
    name: name ?? checked(SkillName, basename(dirname(path)), 'It needs a name', 'skill_load_failed'),
    description,
    parameters: {
      type: 'object',
      properties: {
        file: { type: 'string', description: 'A support file. Leave out to get the instructions.' },
      },
    },
    effect: 'read',
    source: 'skill_md',
    path,
    settings: {},
  };
}

/** The instructions with the names of the support files, or one of those files. */
export async function readSkillMd(path: string, file: unknown): Promise<string> {
  const folder = await realPath(dirname(path));
  if (typeof file === 'string' && file.trim()) {
    const real = await realPath(resolve(folder, file));
    if (!isWithin(real, folder)) fail('not_permitted', `${file} is outside this skill's folder.`);
    return readText(real);
  }
  const { body } = parseSkillMd(await readText(path));
  const found = await glob('**', { cwd: folder, ignore: ['**/node_modules'], followSymbolicLinks: false });
  const support = found
    .filter((name) => name !== basename(path))
    .sort()
    .slice(0, MAX_LISTED_FILES);
  return support.length ? `${body}\n\nSupport files, which "file" reads: ${support.join(', ')}` : body;
}
