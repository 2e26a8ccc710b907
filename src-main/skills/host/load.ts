import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import * as api from '../api';

const { cache: modules } = createRequire(import.meta.url);

function isSkillLike(value: unknown): value is api.Skill {
  if (typeof value !== 'object' || value === null) return false;
  return 'execute' in value || ('name' in value && 'description' in value && 'parameters' in value);
}

/** The skills that a file exports, in any way. A file that exports only other things is a skill's helper. */
export async function loadModule(path: string, cache: string): Promise<api.Skill[]> {
  const { createJiti } = await import('jiti');
  const jiti = createJiti(path, {
    fsCache: cache,
    interopDefault: true,
    virtualModules: { 'muster/skill': api },
  });
  const source = await readFile(path, 'utf8');
  const exported: object = Object(
    await jiti.evalModule(source, { filename: path, async: true, forceTranspile: true }),
  );
  const values = Object.values(exported).flat();
  if (values.length === 0 && typeof exported !== 'function') {
    throw new Error('It exports nothing. Add: export default defineSkill({ ... })');
  }
  const members = [...new Set(values.filter(isSkillLike))];
  const skills = members.length === 0 && isSkillLike(exported) ? [exported] : members;
  for (const { name, execute } of skills) {
    if (typeof execute !== 'function') throw new Error(`The skill ${name} has no execute function.`);
  }
  return skills;
}

/** The user's own files among those loaded so far. */
export function importedFiles(): string[] {
  return Object.keys(modules).filter((path) => !/[\\/]node_modules[\\/]/.test(path));
}
