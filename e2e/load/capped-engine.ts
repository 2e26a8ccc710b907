// An engine in a process of its own, whose heap, like that of each agent, is capped.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';
import { connect, serve } from '../kit/clients/web';
import { CLI } from '../kit/paths';
import type { Script } from '../kit/scripted-model';
import { needs } from '../kit/system';
import type { TeamSketch } from '../kit/team-builder';
import { createProbe } from './probe';

const HEAP_MIB = 192;
/** Buffers lie outside the heap, so the resident size is checked too. */
export const PEAK_MIB = 350;

export async function cappedCli(script: Script, team?: TeamSketch, skills: Record<string, string> = {}) {
  const cli = await cliWithTeam(script, team);
  for (const [name, code] of Object.entries(skills)) cli.write(`skills/${name}`, code);
  const probe = createProbe(cli.folder, HEAP_MIB);
  const start = (...args: string[]) => cli.launch(process.execPath, [CLI, ...args], probe.env);
  /** Of the processes that have ended. */
  const expectSmallPeaks = () => {
    expect(probe.reports()).not.toEqual([]);
    expect(probe.reports().filter(({ peak }) => peak > PEAK_MIB)).toEqual([]);
  };
  /** A file of zeros that takes no room on the disk. */
  const sparse = (name: string, gib: number): string => {
    const path = join(cli.folder, name);
    cli.write(name, '');
    truncateSync(path, gib * 2 ** 30);
    return path;
  };
  return { ...cli, start, expectSmallPeaks, sparse };
}

export async function cappedEngine(...given: Parameters<typeof cappedCli>) {
  const cli = await cappedCli(...given);
  const server = await serve(cli);
  const client = await connect(server);
  const team_path = join(cli.folder, 'team.yaml');
  await client.call('team.open', { path: team_path, trust: true });
  const begin = async (to: string, prompt = 'Go.') =>
    (await client.call('run.start', { team_path, to, prompt, allow: ['*'] })).run_id;
  const get = (run_id: string) => client.call('run.get', { run_id });
  const finish = async (run_id: string) => {
    await expect.poll(async () => (await get(run_id)).ended_at, { interval: 100 }).not.toBeNull();
    return get(run_id);
  };
  const registry = () => client.call('registry.list', { team_path });
  /** Fails if an agent has died, or a process has grown large. */
  async function close() {
    expect((await registry()).filter(({ restarts }) => restarts > 0)).toEqual([]);
    needs('signals');
    server.child.kill('SIGINT');
    expect((await server.ended).code).toBe(0);
    cli.expectSmallPeaks();
  }
  return { ...cli, ...client, team_path, begin, get, finish, registry, close };
}

export const skillWith = (name: string, body: string) =>
  `import { existsSync, writeFileSync } from 'node:fs';
  export default { name: '${name}', description: '.', effect: 'read',
    parameters: { type: 'object', properties: { how: { type: 'string' } } },
    async execute({ how }, context) { ${body} } };`;

export const pythonSkillWith = (name: string, ...lines: string[]) =>
  [
    'import asyncio, os',
    'from hermes_agent.skills import Skill',
    'class Flood(Skill):',
    `    name = "${name}"`,
    '    description = "."',
    '    async def execute(self, how: str) -> object:',
    ...lines.map((line) => `        ${line}`),
  ].join('\n');
