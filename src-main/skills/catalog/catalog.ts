import { basename } from 'node:path';
import { problem, toProblem } from '../../domain/problem';
import type { Problem } from '../../protocol/problem';
import type { SkillFault, SkillSetup } from '../../protocol/team/skill';
import type { HostPool, Loaded } from '../hosted/host-pool';
import type { McpServers } from '../mcp/servers';
import type { Entry, Found } from './entry';
import { type Candidate, scanFolder } from './scan';

export interface Sources {
  pool: HostPool;
  mcp(): Promise<McpServers>;
}

/** Looks in the folders, then among the built-in skills, then on the MCP servers, and no further than it must. */
export async function findSkills(sources: Sources, setup: SkillSetup, wanted?: string[]): Promise<Found> {
  const entries = new Map<string, Entry>();
  const faults: SkillFault[] = [];
  const isServer = (name: string): boolean => Object.hasOwn(setup.mcp_servers, name);
  const lacking = (): string[] => wanted?.filter((name) => !entries.has(name) && !isServer(name)) ?? [];
  // A tool's name depends on which names are taken, so with a server in play all of them must be known.
  const satisfied = (): boolean => wanted !== undefined && !wanted.some(isServer) && lacking().length === 0;
  const add = (found: Found): void => {
    for (const entry of found.entries)
      if (!entries.has(entry.skill.name)) entries.set(entry.skill.name, entry);
    faults.push(...found.faults);
  };

  for (const folder of setup.folders) {
    if (satisfied()) break;
    const candidates = await scanFolder(folder);
    const open = (some: Candidate[]): Promise<Found[]> =>
      Promise.all(some.map((candidate) => openCandidate(candidate, sources.pool, setup)));
    // Within a folder, the file that bears a skill's name has the first claim to it. So a call need not load the rest.
    const addNamesakes = (some: Candidate[], found: Found[]): void =>
      found.forEach((one, at) =>
        add({ entries: one.entries.filter(({ skill }) => skill.name === some[at]?.name), faults: [] }),
      );
    const likely = candidates.filter(({ name }) => wanted?.includes(name));
    addNamesakes(likely, await open(likely));
    if (satisfied()) break;
    const all = await open(candidates);
    addNamesakes(candidates, all);
    all.forEach(add);
  }
  if (!satisfied())
    add(foundIn(await sources.pool.describe({ source: 'builtin', neighbours: [] }, setup), 'built-in'));

  const named = wanted?.filter(isServer) ?? Object.keys(setup.mcp_servers);
  if (Object.keys(setup.mcp_servers).length > 0 && !satisfied()) {
    add(await (await sources.mcp()).find(setup, named, lacking(), new Set(entries.keys())));
  }

  if (!wanted) return { entries: [...entries.values()], faults };
  const chosen = wanted.flatMap((name) =>
    [...entries.values()].filter(({ skill }) => skill.name === name || skill.server === name),
  );
  return {
    entries: [...new Set(chosen)],
    faults: [
      ...faults.filter(({ name, source }) => source === 'mcp' && named.includes(name)),
      ...lacking().map((name) => faultFor(name, faults)),
    ],
  };
}

/** A file that did not load cannot say which skills it holds, so each such file is named as a possible cause. */
function faultFor(name: string, faults: SkillFault[]): SkillFault {
  const own = faults.find((fault) => fault.name === name);
  if (own) return own;
  const causes = faults.map((fault) => fault.problem.message);
  const signIn = faults.find((fault) => fault.problem.code === 'sign_in_needed');
  const hint = signIn?.problem.hint ?? 'Check the name against the skill library.';
  return {
    name,
    source: 'module',
    problem: problem('skill_missing', [`There is no skill "${name}".`, ...causes].join(' '), { hint }),
  };
}

function foundIn(loaded: Loaded, name: string): Found {
  const { source, path } = loaded.origin;
  return {
    entries: loaded.skills.map((skill) => ({ skill, loaded })),
    faults: loaded.problem ? [{ name, source, path, problem: loaded.problem }] : [],
  };
}

async function openCandidate(candidate: Candidate, pool: HostPool, setup: SkillSetup): Promise<Found> {
  const { name, path, source } = candidate;
  if (source !== 'skill_md') return foundIn(await pool.describe(candidate, setup), name);
  try {
    const { describeSkillMd } = await import('./skill-md');
    return { entries: [{ skill: await describeSkillMd(path) }], faults: [] };
  } catch (error) {
    const message = `${name}/${basename(path)} could not be loaded. ${toProblem(error).message}`;
    const cause: Problem = problem('skill_load_failed', message);
    return { entries: [], faults: [{ name, source, path, problem: cause }] };
  }
}
