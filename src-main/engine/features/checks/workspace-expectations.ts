// What a run must leave in its copy of the workspace.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fail, toProblem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import type { Expectations } from '../../../protocol/team/checks';
import { createSkillRunner } from '../../../skills/create-runner';
import { isWithin, realPath } from '../../../workspace/paths';
import { withoutTeam } from '../skills/without-team';
import { checkJobs } from './cases';
import { plain } from './expectations';
import type { Parts } from './parts';

const RUN_COMMAND = 'run_command';
const OUTPUT_CHARS = 600;

async function faultsOfFile(
  parts: Parts,
  workspace: string,
  path: string,
  phrases: string[],
): Promise<string[]> {
  const real = await realPath(resolve(workspace, path));
  if (!isWithin(real, await realPath(workspace))) return [`${path} is outside the workspace.`];
  if (!existsSync(real)) return [`There is no file ${path}.`];
  if (phrases.length === 0) return [];
  try {
    const text = plain(await checkJobs(parts).ask('textOf', real));
    return phrases
      .filter((one) => !text.includes(plain(one)))
      .map((one) => `${path} does not contain "${one}".`);
  } catch (error) {
    return [toProblem(error).message];
  }
}

/** It may run code that an agent wrote, so it is sandboxed as an agent's command is. */
async function faultsOfCommand(
  { agentSetup, buildFolder, secrets }: Parts,
  { start }: RunState,
  command: string,
  allow: string[],
  signal: AbortSignal,
): Promise<string[]> {
  const runner = createSkillRunner({ buildFolder, log: () => undefined });
  try {
    const { setup } = agentSetup.skillsFor(start);
    const call = { name: RUN_COMMAND, arguments: { command }, agentId: 'check', setup, signal };
    await runner.list(setup, [RUN_COMMAND]);
    if ((await runner.preview(call))?.unprotected && !allow.some((name) => ['*', RUN_COMMAND].includes(name)))
      fail('not_permitted', "This machine has no sandbox for the check's command.", {
        hint: `Allow ${RUN_COMMAND} for checks.`,
      });
    const { result } = await runner.execute(call, withoutTeam);
    const { exit_code, timed_out, output } = result as {
      exit_code: number | null;
      timed_out?: true;
      output: string;
    };
    if (exit_code === 0) return [];
    const ending = timed_out ? 'took too long' : `ended with exit code ${exit_code}`;
    return [secrets.hide(`\`${command}\` ${ending}. ${output.trim().slice(-OUTPUT_CHARS)}`.trim())];
  } finally {
    await runner.close();
  }
}

export async function judgeWorkspace(
  parts: Parts,
  { files = [], command }: Expectations,
  state: RunState,
  allow: string[],
  signal: AbortSignal,
): Promise<string[]> {
  const wanted = Array.isArray(files)
    ? files.map((path) => [path, []] as [string, string[]])
    : Object.entries(files);
  const faults: string[] = [];
  for (const [path, phrases] of wanted)
    faults.push(...(await faultsOfFile(parts, state.start.workspace, path, [phrases || []].flat())));
  return command ? [...faults, ...(await faultsOfCommand(parts, state, command, allow, signal))] : faults;
}
