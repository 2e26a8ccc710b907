// The built CLI, run as a user runs it, on a data folder and a scripted model of the test's own.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { type Script, ask, startModel } from '../support/scripted-model';

export { descendantsOf, processes } from '../support/processes';

export const ROOT = join(import.meta.dirname, '..', '..');
export const CLI = join(ROOT, 'out', 'main', 'cli.js');

export const PAIR = {
  lead: 'pm',
  agents: [{ id: 'pm', name: 'Manager' }, { id: 'worker' }],
  edges: [{ from: 'pm', to: 'worker' }],
};

/** For `PAIR`: the lead asks the worker once, and answers with what it got. */
export const delegating =
  (worker: Script): Script =>
  (call) => {
    if (call.agent === 'worker') return worker(call);
    return call.results[0]
      ? `Report: ${JSON.parse(call.results[0]).response}`
      : [ask('worker', 'Look it up.')];
  };

export const jsonLines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** An empty folder to work in. Its processes are ended, and the folder is removed, when the test is over. */
export function createDesk() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-cli-')));
  const home = join(folder, 'home');
  const running = new Set<ChildProcess>();
  onTestFinished(async () => {
    await Promise.all([...running].map((child) => child.kill() && once(child, 'close')));
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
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
  const write = (name: string, text: string | Buffer) => writeFileSync(join(folder, name), text);
  return { folder, home, launch, start, muster, json, write };
}

/** A desk with `team.yaml`, whose workspace is `work`. */
export async function createTeamDesk(script: Script, team: object = PAIR) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  const desk = createDesk();
  const workspace = join(desk.folder, 'work');
  mkdirSync(workspace);
  const settings = { name: 'scripted', base_url: model.url, concurrency: 4 };
  desk.write(
    'team.yaml',
    stringify({ version: 1, name: 'Test team', workspace: './work', model: settings, ...team }),
  );
  return { ...desk, model, workspace };
}

/** Runs the CLI on a pseudo-terminal, which Python's standard library has and Node's lacks. */
export function onTerminal({ launch }: ReturnType<typeof createDesk>, ...args: string[]) {
  const script = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
  return launch('python3', ['-c', script, process.execPath, CLI, ...args]);
}
