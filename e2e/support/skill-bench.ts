import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { type RequestListener, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Preview } from '../../src-main/protocol/events/approval';
import type { SkillSetup } from '../../src-main/protocol/team/skill';
import type { Message, Teamwork } from '../../src-main/skills/api';
import { createSkillRunner } from '../../src-main/skills/create-runner';

export const ROOT = resolve(import.meta.dirname, '../..');
export const BUILD = join(ROOT, 'out/main');

interface CallOptions {
  team?: Partial<Teamwork>;
  signal?: AbortSignal;
  approved?: Preview;
}

/** A real skill runner over a scratch folder with `skills`, `work` and `data` in it. It ends with the test. */
export function skillBench(files: Record<string, string | Uint8Array> = {}, loadSeconds?: number) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'muster-skills-')));
  const at = (path: string) => join(home, path);
  const write = (path: string, content: string | Uint8Array) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  };
  for (const folder of ['skills', 'work', 'data']) mkdirSync(at(folder));
  for (const [path, content] of Object.entries(files)) write(path, content);
  const setup: SkillSetup = {
    folders: [at('skills')],
    mcp_servers: {},
    workspace: at('work'),
    read_only: [],
    data_folder: at('data'),
    call_seconds: 300,
    settings: {},
  };
  const log: string[] = [];
  const runner = createSkillRunner({
    buildFolder: BUILD,
    loadSeconds,
    log: (level, text) => log.push(`${level} ${text}`),
  });
  onTestFinished(async () => {
    await runner.close();
    rmSync(home, { recursive: true, force: true });
  });
  const call = (name: string, args: Record<string, unknown>, signal = new AbortController().signal) => ({
    name,
    arguments: args,
    agentId: 'tester',
    setup,
    signal,
  });
  const execute = (name: string, args = {}, { team = {}, signal, approved }: CallOptions = {}) =>
    runner.execute({ ...call(name, args, signal), approved }, team as Teamwork);
  return {
    at,
    write,
    read: (path: string) => readFileSync(at(path), 'utf8'),
    setup,
    log,
    runner,
    execute,
    list: (wanted?: string[]) => runner.list(setup, wanted),
    preview: (name: string, args = {}) => runner.preview(call(name, args)),
    /** Runs it as a call whose preview the user has allowed. */
    approve: async (name: string, args = {}) =>
      (await execute(name, args, { approved: await runner.preview(call(name, args)) })).result,
    run: async (name: string, args = {}, options?: CallOptions) =>
      (await execute(name, args, options)).result,
  };
}

/** The text of a module with one skill. `body` sees the arguments as `args`, and `context`. */
export function moduleWith(name: string, body: string, more = ''): string {
  return `export default { name: '${name}', description: 'For a test.', effect: 'read', ${more}
    async execute(args, context) { ${body} } };`;
}

/** A process that has ended, but whose parent has not yet collected it, does not count. */
export function isRunning(pid: number): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

/** Serves on loopback until the test ends, and gives the base URL. */
export async function serveOnLoopback(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function pidsWith(argument: string): number[] {
  const { stdout } = spawnSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], { encoding: 'utf8' });
  return stdout
    .split('\n')
    .filter((line) => line.includes(argument))
    .map((line) => Number.parseInt(line));
}

export const HAS_PYTHON =
  spawnSync(process.env.MUSTER_PYTHON ?? 'python3', ['-c', 'import sys; assert sys.version_info >= (3, 9)'])
    .status === 0;

/** A final reply to a skill's request. */
export function replyWith(performative: string, content: Record<string, unknown>): Message {
  const envelope = { message_id: 'reply', conversation_id: 'talk', in_reply_to: 'request' };
  return { ...envelope, sender_id: 'worker', receiver_id: 'tester', performative, content };
}
