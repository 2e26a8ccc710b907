// An outside coding agent that is a real program on the protocol's SDK, with scripted turns.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Text is said. A write or a command asks for permission only with `ask`. */
type Action =
  | string
  | { write: string; text: string; ask?: boolean }
  | { run: string; ask?: boolean }
  | { remove: string }
  | { read: string }
  | { env: string }
  | { plan: string[] }
  | { crash: string }
  | { wait: 'for_cancel' | 'for_ever' };

/** Is played once, for a prompt that holds `when`. */
export type Turn = [when: string, ...actions: Action[]];

/** The program keeps its turns and its log in `folder`. `flags` are `--loads` and `--wants-login`. */
export function scriptedCoder(folder: string, turns: Turn[], ...flags: string[]) {
  writeFileSync(join(folder, 'turns.json'), JSON.stringify(turns));
  writeFileSync(join(folder, 'log.jsonl'), '');
  const log = (): any[] =>
    readFileSync(join(folder, 'log.jsonl'), 'utf8')
      .split('\n')
      .flatMap((line) => (line ? JSON.parse(line) : []));
  return {
    acp: {
      command: process.execPath,
      args: [join(import.meta.dirname, 'servers', 'acp-agent.mjs'), folder, ...flags],
    },
    log,
    prompts: (): { pid: number; session: string; prompt: string; cwd: string }[] =>
      log().filter(({ prompt }) => prompt),
  };
}
