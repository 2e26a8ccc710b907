// Finds out what a skills folder holds by reading it. Loading a skill would run its code.
import { posix } from 'node:path';
import { skillsOf } from '../domain/team/agents';
import { MAX } from '../protocol/limits';
import type { Agent } from '../protocol/team/team';
import { type Files, type Tree, folderOf, readFiles, subtree } from './tree';

/** A file or folder that moves as one. */
interface SkillEntry {
  /** A folder's ends in `/`. */
  path: string;
  /** The skills that it declares. */
  names: string[];
  /** It is code that would be loaded as a skill, but no name can be read from it. */
  unnamed: boolean;
}

const CODE = /\.(m?ts|[cm]?js|py)$/i;
const ENTRY_FILE = /^[^/_][^/]*\/(index|skill|__init__)\.(m?ts|[cm]?js|py)$/i;
const HELPER = /^[._]|\.(d|test|spec)\.\w+$|^conftest\.py$/i;
const MANUAL = /(^|\/)skill\.md$/i;
const PRIVATE =
  /(^|\/)(\.[^/]*|id_(rsa|ed25519|ecdsa)|(credentials|secrets?|token)\.(json|ya?ml|toml|txt|ini)|[^/]*\.(env|pem|key|p12|pfx))$/i;

const sourceOf = (tree: Tree, path: string): string =>
  tree.sizeOf(path) > MAX.skillFileBytes ? '' : new TextDecoder().decode(tree.read(path));

const stemOf = (path: string): string => posix.parse(path).name;

function namesIn(path: string, text: string): string[] {
  const all = (pattern: RegExp): string[] => Array.from(text.matchAll(pattern), ([, name]) => name!);
  if (MANUAL.test(path)) return [all(/^name:[ \t]*["']?([\w.-]+)/gim)[0] ?? posix.basename(folderOf(path))];
  if (!/\.py$/i.test(path)) {
    const skills = text.split(text.includes('defineSkill(') ? 'defineSkill(' : /^export /m).slice(1);
    return skills.flatMap((skill) => /\bname:\s*["'`]([\w.-]+)["'`]/.exec(skill)?.[1] ?? []);
  }
  // A class's attributes stand at the depth of its first line. A deeper `name` is a method's variable.
  return text.split(/^(?=class )/m).flatMap((block) => {
    const indent = /^class \w+\((?=[^)]*\w)[^)]*\):[^\n]*\n(?:\s*\n)?([ \t]{1,100})\S/.exec(block)?.[1];
    const name = indent && new RegExp(`^${indent}name *(?:: *str *)?= *["']([\\w.-]+)["']`, 'm').exec(block);
    return name ? [name[1]!] : [];
  });
}

const filesOf = ({ paths }: Tree, entry: string): string[] =>
  paths.filter((path) => (entry.endsWith('/') ? path.startsWith(entry) : path === entry));

/** The `skills` folder in `folder`, in whatever case. */
export function skillsIn(tree: Tree, folder: string): Tree {
  const wanted = `${folder}skills/`;
  const first = tree.paths.find((path) => path.toLowerCase().startsWith(wanted.toLowerCase()));
  return subtree(tree, first?.slice(0, wanted.length) ?? wanted);
}

export function skillEntries(tree: Tree): SkillEntry[] {
  return tree.paths.flatMap((path): SkillEntry[] => {
    const isTop = !path.includes('/');
    const isCode = isTop ? CODE.test(path) && !HELPER.test(path) : ENTRY_FILE.test(path);
    if (!isCode && (isTop || !MANUAL.test(path))) return [];
    const names = namesIn(path, sourceOf(tree, path));
    return [{ path: isTop ? path : folderOf(path), names, unnamed: names.length === 0 }];
  });
}

/** The entries' files, and those that their code imports, or names in quotes. */
export function withHelpers(tree: Tree, entries: SkillEntry[]): string[] {
  const paths = new Set(entries.flatMap(({ path }) => filesOf(tree, path)));
  const tops = new Set(tree.paths.map((path) => path.replace(/\/.*/, '/')));
  for (const path of paths) {
    if (!CODE.test(path)) continue;
    const text = sourceOf(tree, path);
    const imports = text.match(/^[ \t]*(?:from|import) [\w., ]+|["'`]\.\.?\/[^"'`\n]+/gm) ?? [];
    const words = new Set(imports.join(' ').split(/[^\w-]+/));
    for (const top of tops) {
      const isNamed = ["'", '"'].some(
        (quote) => text.includes(quote + top) || text.includes(`/${top}${quote}`),
      );
      if (isNamed || words.has(stemOf(top))) for (const helper of filesOf(tree, top)) paths.add(helper);
    }
  }
  return [...paths];
}

/** The files that the agents' skills need. One that works its name out could be any of them. */
export function usedFiles(tree: Tree, agents: Agent[]): string[] {
  const wanted = new Set(agents.flatMap(skillsOf));
  const used = skillEntries(tree).filter(({ names, unnamed }) =>
    unnamed ? wanted.size > 0 : names.some((name) => wanted.has(name)),
  );
  return withHelpers(tree, used);
}

/** Reads the files, apart from those that are made to hold secrets. */
export function copySkills(tree: Tree, paths: string[], note: (text: string) => void): Files {
  for (const path of paths)
    if (PRIVATE.test(path)) note(`skills/${path} is left out: such a file may hold secrets.`);
  return readFiles(
    tree,
    paths.filter((path) => !PRIVATE.test(path)),
  );
}
