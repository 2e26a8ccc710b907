import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { fail } from '../../domain/problem';
import type { Confinement } from '../../protocol/events/mode';
import { BUILT_IN_NAMES, type SkillSetup } from '../../protocol/team/skill';
import type { Bounds } from '../../workspace/bounds';
import { noteChange } from '../../workspace/guards/code-changes';
import type { LocalOnly } from '../../workspace/guards/local-only';
import { inCopy, isWithin, realPath } from '../../workspace/paths';
import { type Entry, scan } from '../../workspace/versions/scan';
import { type Author, backgroundKey } from '../../workspace/versions/steps';
import { ChangeWatch } from '../../workspace/versions/watch';
import type { CommandOptions, CommandResult, Shell } from '../api';
import { minimalEnvironment } from '../environment';
import { hiddenAsLocal } from '../local-only';
import { Excerpt } from '../output';
import { startTree } from '../process-tree';
import type { CommandLink } from '../runner';
import { bubblewrap } from './bubblewrap';
import { confinedPaths, notesOfConfinement } from './confinement';
import { CommandGuard } from './guard';
import { type Policy, credentialPaths } from './policy';
import { makeSkillFolders, protectedPaths, renameForbidden } from './protected-paths';
import { portsInUse, seatbelt } from './seatbelt';

export type Sandbox = Awaited<ReturnType<Shell['sandbox']>>;

const DEFAULT_SECONDS = 120;
const PROBE_SECONDS = 30;
const OUTPUT_CHARS = 16_000;
const MAX_CHANGED_FILES = 50;
const NO_LOOPBACK =
  '[On this machine, other commands reach its ports only if the skill has the setting "network".]\n';

async function withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'muster-command-')));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Runs a command in this system's sandbox, since one that is installed may still be forbidden to start. */
export async function probeSandbox(): Promise<Sandbox> {
  const sandbox =
    process.platform === 'linux' ? 'bubblewrap' : process.platform === 'darwin' ? 'seatbelt' : null;
  if (!sandbox) return null;
  const { exitCode, timedOut } = await withScratch((root) => {
    const policy = { root, readOnly: [], hidden: [], network: false, env: minimalEnvironment() };
    return runUnder(sandbox, policy, 'true', PROBE_SECONDS);
  });
  // A busy machine is no reason to run commands unprotected.
  return exitCode === 0 || timedOut ? sandbox : null;
}

interface CommandSetting {
  sandbox: Sandbox;
  bounds: Bounds;
  setup: SkillSetup;
  author: Author;
  localOnly?: LocalOnly;
  confined?: Confinement;
  /** The secret files that the user has allowed for this command. */
  approved?: string[];
}

/** What a command is held to in a workspace with these entries, and what its end is checked against. */
async function prepare(
  entries: Entry[],
  network: boolean,
  { sandbox, bounds, setup, localOnly, confined, approved }: CommandSetting,
) {
  const before = await protectedPaths(bounds, setup, entries);
  const local = await hiddenAsLocal(localOnly, bounds, entries, { isSandboxed: sandbox !== null, network });
  const guard = sandbox && (await CommandGuard.over(bounds, entries, local, approved));
  const guarded = [...before.values(), ...(guard?.readOnly ?? [])].filter(
    (path) => path !== bounds.dataFolder,
  );
  const { locked, caches } = await confinedPaths(confined, bounds.root, entries);
  const original = bounds.copiedFrom;
  const keys = await Promise.all(credentialPaths().map(realPath));
  const policy: Policy = {
    root: bounds.root,
    original,
    readOnly: [...(sandbox === 'seatbelt' ? bounds.readOnly : []), ...locked, ...guarded],
    caches: caches.filter((cache) => !guarded.some((path) => isWithin(cache, path) || isWithin(path, cache))),
    hidden: [
      ...new Set([bounds.dataFolder, ...keys, ...keys.map((path) => inCopy(path, original, bounds.root))]),
      ...(guard?.hidden ?? []),
    ],
    shown: bounds.attachments,
    network,
    // Python would take cached bytecode for a file that was edited within the same second.
    env: { ...minimalEnvironment(), PYTHONDONTWRITEBYTECODE: '1', NO_COLOR: '1', CI: '1' },
  };
  return { before, guard, policy };
}

/** Gives the result, and the files that were made or changed, apart from tools' hidden ones. */
export async function runCommand(
  command: string,
  { timeoutSeconds = DEFAULT_SECONDS, network = false, background }: CommandOptions,
  setting: CommandSetting,
  link: CommandLink,
): Promise<{ result: CommandResult; changed: string[] }> {
  const { sandbox, bounds, setup, author, confined } = setting;
  if (confined && !sandbox)
    fail('not_permitted', 'In this mode a command needs a sandbox, and this machine has none.');
  const run = (policy: Policy): Promise<CommandResult> =>
    runUnder(
      sandbox,
      { ...policy, sharesLoopbackOf: link.network },
      command,
      background ? undefined : timeoutSeconds,
      link,
    );
  if (background && sandbox && !network && !link.network) link.onOutput?.(NO_LOOPBACK);
  const withNotes = (result: CommandResult, own: string[]): CommandResult => {
    const notes = [...own, ...notesOfConfinement(confined, author.run_id, command, result)];
    if (background) link.onOutput?.(['', ...notes].join('\n'));
    return { ...result, output: [result.output, ...notes].join('\n') };
  };
  // It can change nothing, so what changes meanwhile is not its doing.
  if (confined === 'read_only') {
    const { policy, guard } = await prepare(await scan(bounds), network, setting);
    return { result: withNotes(await run(policy), guard?.notes ?? []), changed: [] };
  }
  if (sandbox === 'bubblewrap') await makeSkillFolders(bounds, setup);
  // A user's skill may put a secret setting into its command.
  const title = BUILT_IN_NAMES.includes(author.title) ? command : author.title;
  const key = background ? backgroundKey(author.key) : author.key;
  return ChangeWatch.over(
    bounds,
    { ...author, title, key },
    background ? 'background' : 'command',
    link.signal,
    async (watch) => {
      const { before, guard, policy } = await prepare(watch.before, network, setting);
      const result = await run(policy);
      let after = await watch.look();
      while (await guard?.reopen(after.entries)) after = await watch.look();
      // Writes that the user approves go on beside a background command.
      const others = background ? watch.changedByOthers() : undefined;
      const entries = others ? after.entries.filter(({ path }) => !others.has(path)) : after.entries;
      const notes = [
        ...(await renameForbidden(before, await protectedPaths(bounds, setup, entries), bounds)),
        ...((await guard?.renamePlanted(entries)) ?? []),
      ];
      if (notes.length > 0) await watch.look();
      await noteChange(bounds, after.changed, command);
      notes.push(...(guard?.notes ?? []));
      const changed = [...new Set(after.changed)]
        .filter((path) => !/(^|\/)\./.test(path))
        .sort()
        .slice(0, MAX_CHANGED_FILES);
      return { result: withNotes(result, notes), changed };
    },
  );
}

function runUnder(
  sandbox: Sandbox,
  policy: Policy,
  command: string,
  seconds: number | undefined,
  { signal, onStart, onOutput }: Partial<CommandLink> = {},
): Promise<CommandResult> {
  return withScratch(async (scratch) => {
    const wrapper =
      sandbox === 'bubblewrap'
        ? await bubblewrap(policy)
        : sandbox
          ? seatbelt(policy, scratch, await portsInUse())
          : undefined;
    // One pipe for both streams keeps their lines in order.
    const line = process.platform === 'win32' ? [command] : ['/bin/sh', '-c', `exec 2>&1; ${command}`];
    const [program = '', ...args] = wrapper ? [wrapper.program, ...wrapper.args, ...line] : line;
    signal?.throwIfAborted();
    const env = wrapper?.env ?? policy.env;
    const tree = startTree(program, args, { cwd: policy.root, env, stdin: 'ignore', shell: true });
    const output = new Excerpt(OUTPUT_CHARS / 2);
    for (const stream of [tree.child.stdout, tree.child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        output.add(text);
        onOutput?.(text);
      });
    }
    onStart?.();
    let timedOut = false;
    const end = (): void => void tree.end();
    const timeOut = (): void => {
      timedOut = true;
      end();
    };
    const timer = seconds === undefined ? undefined : setTimeout(timeOut, seconds * 1000);
    signal?.addEventListener('abort', end);
    const { code } = await tree.exited;
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
    return { exitCode: timedOut ? null : code, output: stripVTControlCharacters(String(output)), timedOut };
  });
}
