// By itself opencode asks for nothing. Its variable OPENCODE_PERMISSION changes that, but takes the place of the user's
// rules for the same tool, and the last rule that matches wins. So the user's rules are read first, and given again last.
import { addAbortListener } from 'node:events';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { attempt } from '../../domain/attempt';
import { fail } from '../../domain/problem';
import { clipped } from '../../domain/words/figures';
import { startTree } from '../../skills/process-tree';
import type { Launch } from './launch';

const MOST_SECONDS = 30;
/** Its file, or its package as `npx` is given it. */
const PROGRAM = /(^|[/\\])opencode[^/\\]*$/i;

const Rule = z.object({ permission: z.string(), pattern: z.string(), action: z.string() });
type Rule = z.infer<typeof Rule>;
const AgentSettings = z.object({ permission: z.array(Rule) });

/** The tools that change things. A name with a wildcard is a new key, and so comes after all of the user's. */
const LAST_KEYS = { edit: 'edi?', bash: 'bas?' };

function covers(pattern: string, tool: string): boolean {
  const source = pattern
    .replace(/[^\w*?]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`).test(tool);
}

/** The variable's value: of edits and commands, whatever the rules do not deny is asked about. */
function asking(rules: Rule[]): string {
  const last = Object.entries(LAST_KEYS).map(([tool, key]) => {
    const actions = new Map([['*', 'ask']]);
    for (const { pattern, action } of rules.filter(({ permission }) => covers(permission, tool))) {
      actions.delete(pattern);
      actions.set(pattern, action === 'deny' ? 'deny' : 'ask');
    }
    return [key, Object.fromEntries(actions)];
  });
  return JSON.stringify({ edit: 'ask', bash: 'ask', ...Object.fromEntries(last) });
}

/** Those of its usual agent, in order. `line` ends with the program. */
async function rulesOf({ line, cwd, env }: Launch, signal: AbortSignal): Promise<Rule[]> {
  // `debug config` would print keys too, and its output is cut off at 64 KB.
  const [command = '', ...args] = [...line, 'debug', 'agent', 'build'];
  const tree = startTree(command, args, { cwd, env, stdin: 'ignore' });
  const giveUp = addAbortListener(signal, () => void tree.end());
  const timer = setTimeout(() => void tree.end(), MOST_SECONDS * 1000);
  const [printed = '', complaint = ''] = await Promise.all(
    [tree.child.stdout!, tree.child.stderr!].map((stream) => text(stream).catch(() => '')),
  );
  clearTimeout(timer);
  giveUp[Symbol.dispose]();
  signal.throwIfAborted();
  return (
    attempt(() => AgentSettings.parse(JSON.parse(printed)).permission) ??
    fail(
      'acp_failed',
      `opencode did not tell what its settings deny, so it was not started. ${clipped(stripVTControlCharacters(complaint), 500)}`.trim(),
      {
        hint: 'See why `opencode debug agent build` fails, or give its rules yourself, as OPENCODE_PERMISSION in env.',
      },
    )
  );
}

/** Every program gets the variable, since a script may be what starts opencode. One that the team has set stays. */
export async function withAsking(launch: Launch, args: string[], signal: AbortSignal): Promise<Launch> {
  const { line, env } = launch;
  if (env.OPENCODE_PERMISSION !== undefined) return launch;
  const own = line.slice(line.length - args.length - 1, line.lastIndexOf('acp'));
  const at = args.includes('acp') ? own.findLastIndex((word) => PROGRAM.test(word)) : -1;
  const probe = { ...launch, line: line.slice(0, line.length - args.length + at) };
  const rules = at >= 0 ? await rulesOf(probe, signal) : [];
  return { ...launch, env: { ...env, OPENCODE_PERMISSION: asking(rules) }, hidesRules: at < 0 };
}

/** A script may turn out to have started opencode. `ownName` is what the running program calls itself. */
export function refuseHiddenOpencode({ hidesRules }: Launch, ownName = ''): void {
  if (hidesRules && /^opencode$/i.test(ownName))
    fail(
      'acp_failed',
      'The command starts opencode, but Muster cannot read through it what your settings deny.',
      {
        hint: 'Start it as `opencode acp`, or give its rules yourself, as OPENCODE_PERMISSION in env.',
      },
    );
}
