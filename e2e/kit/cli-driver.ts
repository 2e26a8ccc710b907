// The built CLI, run as a user runs it, on a data folder and a scripted model of the test's own.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { CLI, writerIn } from './paths';
import { PYTHON } from './processes';
import { PAIR } from './samples/delegating-pair';
import { type Script, startModel } from './scripted-model';
import { needs } from './system';
import { type TeamSketch, teamFrom } from './team-builder';
import { tempFolder } from './temporary';

export const jsonLines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** An empty folder to work in. Its processes are ended, and the folder is removed, when the test is over. */
export function cliDriver() {
  const folder = tempFolder();
  const home = join(folder, 'home');
  const running = new Set<ChildProcess>();
  onTestFinished(async () => {
    await Promise.all([...running].map((child) => child.kill() && once(child, 'close')));
  });

  /** Starts a program in a process group of its own, as a shell would. */
  function launch(program: string, args: string[], env: NodeJS.ProcessEnv = {}) {
    const child = spawn(program, args, {
      cwd: folder,
      env: { ...process.env, MUSTER_HOME: home, ...env },
      detached: true,
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    running.add(child);
    const ended = once(child, 'close').then(([code]) => {
      running.delete(child);
      return { code, ...output };
    });
    /** Waits for a match, and gives its last group. */
    const shows = async (stream: keyof typeof output, pattern: RegExp) => {
      await expect.poll(() => output[stream]).toMatch(pattern);
      return pattern.exec(output[stream])!.at(-1)!;
    };
    return { child, output, ended, shows };
  }

  const start = (...args: string[]) => launch(process.execPath, [CLI, ...args]);
  const muster = (...args: string[]) => start(...args).ended;
  const json = async (...args: string[]) => {
    const { stdout, stderr, code } = await muster(...args, '--json');
    expect(stdout, stderr).not.toBe('');
    return { code, stderr, value: JSON.parse(stdout) };
  };
  return { folder, home, launch, start, muster, json, write: writerIn(folder) };
}

export type CliDriver = ReturnType<typeof cliDriver>;

/** The same, with `team.yaml`, whose workspace is `work`. */
export async function cliWithTeam(script: Script, team: TeamSketch = PAIR) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  const cli = cliDriver();
  const workspace = join(cli.folder, 'work');
  mkdirSync(workspace);
  const settings = { name: 'scripted', base_url: model.url, concurrency: 4 };
  cli.write('team.yaml', stringify(teamFrom({ model: settings, ...team })));
  return { ...cli, model, workspace };
}

/** Runs the CLI on a pseudo-terminal, which Python's standard library has and Node's lacks. */
export function onTerminal({ launch }: CliDriver, ...args: string[]) {
  needs('a pseudo-terminal');
  const script = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
  return launch(PYTHON, ['-c', script, process.execPath, CLI, ...args]);
}
