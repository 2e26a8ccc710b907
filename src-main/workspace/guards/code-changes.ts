// When agents last changed something that a command may run. Outside a sandbox, "allow always" lasts only until then.
import { hash } from 'node:crypto';
import { appendFile, mkdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { writeWhole } from '../../disk/write-whole';
import { parseJson } from '../../domain/attempt';
import type { Bounds } from '../bounds';
import { inTurn } from '../lock';
import { textAt } from './git-folders';

const MAX_LOG_BYTES = 512 * 1024;
const MAX_PATHS = 50;
const MAX_SCRIPT_BYTES = 256 * 1024;
const DOCUMENT = /\.(md|markdown|rst|txt|log|[ct]sv|pdf|docx|xlsx|pptx|png|jpe?g|gif|webp)$/i;
const BUILD_FILE = /(requirements|constraints|cmakelists)[^/]*$|(^|\/)requirements\//i;
const MANIFESTS = ['package.json', 'Makefile', 'justfile', 'pyproject.toml', 'tox.ini'];

/** Without `documents`, it is a change of code. `command` is the hash of the command that made it. */
const Change = z.object({
  at: z.number(),
  documents: z.array(z.string()).optional(),
  command: z.string().optional(),
});
type Change = z.infer<typeof Change>;

const hashOf = (text: string): string => hash('sha256', text).slice(0, 16);
const logOf = ({ dataFolder, root, copiedFrom }: Bounds): string =>
  join(dataFolder, 'code-changes', `${hashOf(copiedFrom ?? root)}.jsonl`);

async function isDocument(root: string, path: string): Promise<boolean> {
  if (!DOCUMENT.test(path) || BUILD_FILE.test(path)) return false;
  const stats = await stat(join(root, path)).catch(() => undefined);
  return ((stats?.mode ?? 0) & 0o111) === 0;
}

/** Notes that an agent changes these paths of the workspace, by a skill or with `command`. Not for use in a file's turn. */
export async function noteChange(bounds: Bounds, paths: string[], command?: string): Promise<void> {
  if (paths.length === 0) return;
  const onlyDocuments =
    paths.length <= MAX_PATHS &&
    (await Promise.all(paths.map((path) => isDocument(bounds.root, path)))).every(Boolean);
  const log = logOf(bounds);
  await mkdir(dirname(log), { recursive: true, mode: 0o700 });
  await inTurn(bounds.dataFolder, log, async () => {
    const at = Date.now();
    const change: Change = {
      at,
      documents: onlyDocuments ? paths : undefined,
      command: command && hashOf(command),
    };
    const size = (await stat(log).catch(() => undefined))?.size ?? 0;
    // One change of code, by nobody in particular, stands for all that went before.
    if (size > MAX_LOG_BYTES) await writeWhole(log, `${JSON.stringify({ at })}\n`);
    else await appendFile(log, `\n${JSON.stringify(change)}\n`, { mode: 0o600 });
  });
}

/** The command, with the text of the scripts that it names and of the workspace's manifests. */
async function wordsBehind(root: string, command: string): Promise<string> {
  const names = [...MANIFESTS, ...command.split(/[\s"';&|<>()=]+/).slice(0, MAX_PATHS)];
  const texts = names.map((name) => textAt(join(root, name), MAX_SCRIPT_BYTES));
  return [command, ...(await Promise.all(texts))].join('\n').toLowerCase();
}

/**
 * The time of the last change that bears on `command`, or 0. Nobody can tell what code a program loads, so all files
 * count but documents, and those too where the command or a script names them. Its own output does not count.
 */
export async function lastChangeFor(bounds: Bounds, command: string): Promise<number> {
  const log = await readFile(logOf(bounds), 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return '';
  });
  const words = await wordsBehind(bounds.root, command);
  const isNamed = (path: string): boolean =>
    [basename(path), `*${path.slice(path.lastIndexOf('.'))}`].some((name) =>
      words.includes(name.toLowerCase()),
    );
  const own = hashOf(command);
  // A line is broken if its process was killed while it wrote it, and so before it made the change.
  const changes = log
    .split('\n')
    .filter(Boolean)
    .flatMap((line) => Change.safeParse(parseJson(line)).data ?? []);
  return (
    changes.findLast((change) => change.command !== own && (change.documents?.some(isNamed) ?? true))?.at ?? 0
  );
}
