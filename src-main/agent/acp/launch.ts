// How an outside coding agent's program is started for a prompt, and what is kept from it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ProblemError, fail } from '../../domain/problem';
import type { AcpProgram } from '../../protocol/team/acp';
import type { SkillSetup } from '../../protocol/team/skill';
import { minimalEnvironment } from '../../skills/environment';
import { findProgram, programMissing } from '../../skills/find-program';
import { type SecretHistory, secretHistories } from '../../skills/sandbox/git-history';
import { withheldFiles } from '../../skills/sandbox/guarded-files';
import { type Restriction, restricted } from '../../skills/sandbox/restrictions';
import { probeSandbox } from '../../skills/sandbox/shell';
import type { Bounds } from '../../workspace/bounds';
import { foldersAbove, isWithin } from '../../workspace/paths';
import { localFiles } from '../../workspace/versions/local-files';
import type { Entry } from '../../workspace/versions/scan';

export interface Launch {
  line: string[];
  cwd: string;
  env: Record<string, string>;
  /** If this starts opencode, the user's own rules for it are lost. */
  hidesRules?: boolean;
}

export interface Surroundings {
  bounds: Bounds;
  setup: SkillSetup;
  runId: string;
  /** A scan of the workspace. */
  entries: Entry[];
  readOnly: boolean;
}

/** Where such programs look for their settings and their login. */
const OWN_PLACES = /^(XDG_\w+|DBUS_SESSION_BUS_ADDRESS|CLAUDE_CONFIG_DIR|CODEX_HOME|OPENCODE_CONFIG(_DIR)?)$/;

/** The local-only paths, with the history that git has of them. */
async function localPaths({ bounds, setup, runId, entries }: Surroundings): Promise<string[]> {
  if (!setup.local_only) return [];
  const { root } = bounds;
  const { LocalOnly } = await import('../../workspace/guards/local-only');
  const local = await LocalOnly.of(
    bounds,
    setup.local_only,
    await localFiles(bounds, runId),
    async () => null,
  );
  const present = entries.filter(({ kind }) => kind !== 'link').map(({ path }) => join(root, path));
  return [
    ...present.filter((path) => local.covers(path) || /[/\\]\.git$/.test(path)),
    ...foldersAbove(root)
      .map((folder) => join(folder, '.git'))
      .filter((path) => existsSync(path)),
  ];
}

/** Nothing, where nothing has to be kept from it. Fails where that is a promise which this machine cannot keep. */
async function confinement(
  name: string,
  surroundings: Surroundings,
  secret: string[],
  histories: SecretHistory[],
): Promise<string[]> {
  const { bounds, setup, readOnly } = surroundings;
  const { root, dataFolder, copiedFrom, attachments = [] } = bounds;
  const local = await localPaths(surroundings);
  const hidden = new Set([...local, ...secret, ...histories.map(({ folder }) => folder)]);
  const isPromised = readOnly || local.length > 0;
  if (!isPromised && hidden.size === 0 && !copiedFrom && !setup.isolated) return [];
  const sandbox = await probeSandbox();
  if (!sandbox && readOnly)
    fail('not_permitted', `This machine has no sandbox to keep ${name} from changing files.`, {
      hint: 'Choose another mode than read only. On Linux, installing bubblewrap gives a sandbox.',
    });
  if (!sandbox && isPromised)
    fail('local_only', `This machine has no sandbox to hide the team's local-only files from ${name}.`, {
      hint: 'Give it a workspace without them. On Linux, installing bubblewrap gives a sandbox.',
    });
  // Seatbelt does not nest, and would break a program's own sandbox.
  if (!sandbox || (sandbox === 'seatbelt' && !isPromised)) return [];
  const outermost = [...hidden].filter((path) => !foldersAbove(path).some((above) => hidden.has(above)));
  const all = (paths: string[], access: Restriction['access']): Restriction[] =>
    paths.map((path) => ({ path, access }));
  const rules = [
    ...all(copiedFrom ? [copiedFrom] : [], setup.local_only ? 'none' : 'read'),
    ...all([dataFolder], 'none'),
    ...all([root], readOnly ? 'read' : 'write'),
    ...all(isWithin(dataFolder, root) ? [dataFolder] : [], 'none'),
    ...all(attachments, 'read'),
    ...all(outermost.sort(), 'none'),
  ];
  return restricted(sandbox, rules, root);
}

/** `secretsInGit` are the files for whose sake a repository is hidden. */
export async function launchOf(
  name: string,
  program: AcpProgram,
  surroundings: Surroundings,
): Promise<{ launch: Launch; secretsInGit: string[] }> {
  const file = await findProgram(program);
  if (!file) throw new ProblemError(programMissing(program));
  const places = Object.entries(process.env).filter(([variable]) => OWN_PLACES.test(variable));
  const { bounds, entries } = surroundings;
  const secret = (await withheldFiles(bounds, entries)).filter((path) => isWithin(path, bounds.root));
  const histories = await secretHistories(bounds, secret);
  const sandbox = await confinement(name, surroundings, secret, histories);
  const launch = {
    line: [...sandbox, file, ...(program.args ?? [])],
    cwd: bounds.root,
    env: { ...minimalEnvironment(), ...(Object.fromEntries(places) as Launch['env']), ...program.env },
  };
  return { launch, secretsInGit: sandbox.length > 0 ? histories.flatMap(({ files }) => files) : [] };
}
