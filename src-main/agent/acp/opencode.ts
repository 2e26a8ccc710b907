// By itself opencode asks for nothing. Its variable OPENCODE_PERMISSION changes that, but takes the place of the user's
// rules for the same tool, and the last rule that matches wins. So the user's rules are read first, and given again last.
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { attempt } from '../../domain/attempt';
import { startTree } from '../../skills/process-tree';

const MOST_SECONDS = 30;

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

/** Those of its usual agent, in order. None, unless the line starts opencode by its name. */
async function rulesOf(line: string[], cwd: string, env: Record<string, string>): Promise<Rule[]> {
  const [command = '', ...args] = line.slice(0, Math.max(0, line.lastIndexOf('acp')));
  if (!/(^|[/\\])opencode[^/\\]*$/i.test(args.at(-1) ?? command)) return [];
  // `debug config` would print keys too, and its output is cut off at 64 KB.
  const tree = startTree(command, [...args, 'debug', 'agent', 'build'], { cwd, env, stdin: 'ignore' });
  const timer = setTimeout(() => void tree.end(), MOST_SECONDS * 1000);
  tree.child.stderr?.resume();
  const printed = await text(tree.child.stdout!).catch(() => '');
  clearTimeout(timer);
  return attempt(() => AgentSettings.parse(JSON.parse(printed)).permission) ?? [];
}

/** Every program gets the variable, since a script may be what starts opencode. One that the team has set stays. */
export async function askingEnvironment(
  line: string[],
  cwd: string,
  env: Record<string, string>,
): Promise<Record<string, string>> {
  return { ...env, OPENCODE_PERMISSION: env.OPENCODE_PERMISSION ?? asking(await rulesOf(line, cwd, env)) };
}
