import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Preview } from '../../src-main/protocol/events/approval';
import type { SkillSetup } from '../../src-main/protocol/team/skill';
import type { Message, Teamwork } from '../../src-main/skills/api';
import { createSkillRunner } from '../../src-main/skills/create-runner';
import { BUILD, writerIn } from './paths';
import { tempFolder } from './temporary';

interface CallOptions {
  team?: Partial<Teamwork>;
  signal?: AbortSignal;
  approved?: Preview;
}

/** A real skill runner over a scratch folder with `skills`, `work` and `data` in it. It ends with the test. */
export function skillDriver(files: Record<string, string | Uint8Array> = {}, loadSeconds?: number) {
  const home = tempFolder();
  const at = (path: string) => join(home, path);
  const write = writerIn(home);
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
  onTestFinished(() => runner.close());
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

/** A final reply to a skill's request. */
export function replyWith(performative: string, content: Record<string, unknown>): Message {
  const envelope = { message_id: 'reply', conversation_id: 'talk', in_reply_to: 'request' };
  return { ...envelope, sender_id: 'worker', receiver_id: 'tester', performative, content };
}
