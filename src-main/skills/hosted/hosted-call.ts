import type { FolderSearch } from '../../documents/search/folder-search';
import { fail, problem } from '../../domain/problem';
import { type ApprovedFile, Preview } from '../../protocol/events/approval';
import { FileRef } from '../../protocol/hiacp';
import type { SkillInfo } from '../../protocol/team/skill';
import { boundsOf } from '../../workspace/bounds';
import { lastChangeFor } from '../../workspace/guards/code-changes';
import { lastChangeInBackground } from '../../workspace/versions/background';
import { scan } from '../../workspace/versions/scan';
import type { CommandResult, Shell, Teamwork } from '../api';
import { checked, settingsFor } from '../catalog/definition';
import { localOnlyFor } from '../local-only';
import type { CommandLink, SkillCall, SkillResult } from '../runner';
import { needsMoreThanUndoable, usesGit } from '../sandbox/confinement';
import { secretHistories } from '../sandbox/git-history';
import { withheldFiles } from '../sandbox/guarded-files';
import { runCommand } from '../sandbox/shell';
import { TimeLimit, timeLimitOf } from '../time-limit';
import { authorOf } from '../versioning';
import { CallFiles } from './call-files';
import type { CallMessage } from './host-messages';
import type { HostPool, Loaded } from './host-pool';
import {
  readingServices,
  searchingServices,
  serve,
  teamServices,
  tellingServices,
  writingServices,
} from './services';
import { isUndoable } from './undoable';
import type { Picture } from '../../protocol/team/model';

const PREVIEW_SECONDS = 30;

/** A skill that runs in a host: built in, a module or Python. */
export interface Hosted {
  skill: SkillInfo;
  loaded: Loaded;
  pool: HostPool;
  sandbox: Shell['sandbox'];
  search(): Promise<FolderSearch>;
}

async function prepare(type: CallMessage['type'], skill: SkillInfo, call: SkillCall) {
  const writer = { bounds: await boundsOf(call.setup), author: authorOf(call) };
  const localOnly = await localOnlyFor(writer.bounds, call);
  const { agentId: agent_id, task = '', arguments: given } = call;
  const [workspace, settings] = [writer.bounds.root, settingsFor(skill, call.setup)];
  const message: CallMessage = {
    type,
    name: skill.name,
    arguments: given,
    agent_id,
    task,
    workspace,
    settings,
  };
  return { writer, localOnly, message, files: new CallFiles(writer, skill, call, type, localOnly) };
}

/** Outside a sandbox, or with the network, a command can do harm with whatever code an agent has put in its way. */
async function withLastChange(
  { skill, sandbox }: Hosted,
  call: SkillCall,
  preview: Preview,
): Promise<Preview> {
  if (preview.format !== 'command') return preview;
  if (settingsFor(skill, call.setup).network !== true && (await sandbox())) return preview;
  const bounds = await boundsOf(call.setup);
  // In this order, since a background command's changes are logged as it ends.
  const lately = await lastChangeInBackground(bounds, preview.body);
  return { ...preview, changed_at: Math.max(lately, await lastChangeFor(bounds, preview.body)) };
}

/** The secret files that a git command would find in the repository. Unless they are allowed, it finds no repository. */
async function secretsInGit(
  { sandbox }: Hosted,
  call: SkillCall,
  { format, body }: Preview,
): Promise<ApprovedFile[]> {
  if (format !== 'command' || !usesGit(body) || !(await sandbox())) return [];
  const bounds = await boundsOf(call.setup);
  const histories = await secretHistories(bounds, await withheldFiles(bounds, await scan(bounds)));
  return histories.flatMap(({ files }) => files.map((path) => ({ path, guard: 'secret' as const })));
}

/** What a mode and a prefix's approval go by. A user's skill can write by itself, whatever its preview shows. */
async function safetyOf(
  { skill, sandbox }: Hosted,
  call: SkillCall,
  { format, body }: Preview,
  files: ApprovedFile[],
): Promise<Pick<Preview, 'sandboxed' | 'undoable' | 'prefixes' | 'usual_prefix'>> {
  const safety = { sandboxed: undefined, undoable: undefined, prefixes: undefined, usual_prefix: undefined };
  if (skill.source !== 'builtin') return safety;
  if (format !== 'command')
    return { ...safety, undoable: (await isUndoable(await boundsOf(call.setup), files)) || undefined };
  const prefixed = { ...safety, ...(await import('../sandbox/command-prefixes')).prefixesOf(body) };
  if (!(await sandbox())) return prefixed;
  const isOffline = settingsFor(skill, call.setup).network !== true;
  return {
    ...prefixed,
    sandboxed: true,
    undoable: (isOffline && !needsMoreThanUndoable(call.step?.run_id, body)) || undefined,
  };
}

/** The skill's own preview, if it has one, and the files that this is about. */
export async function previewHosted(
  hosted: Hosted,
  call: SkillCall,
): Promise<{ own?: Preview; files: ApprovedFile[] }> {
  const { skill, loaded, pool, sandbox } = hosted;
  const { files, message } = await prepare('preview', skill, call);
  const hang = problem('timeout', `The preview of ${skill.name} took more than ${PREVIEW_SECONDS} seconds.`);
  const limit = new TimeLimit(PREVIEW_SECONDS, hang);
  const signal = AbortSignal.any([call.signal, limit.signal]);
  const value = await pool
    .call(loaded, call.setup, message, signal, serve(readingServices(files, sandbox)))
    .finally(() => limit.stop());
  if (value === null) return { files: files.proposed };
  const own = checked(Preview, value, `The preview of ${skill.name} is not valid`, 'skill_failed');
  files.proposed.push(...(await secretsInGit(hosted, call, own)));
  const safety = await safetyOf(hosted, call, own, files.proposed);
  return { own: { ...(await withLastChange(hosted, call, own)), ...safety }, files: files.proposed };
}

export async function executeHosted(
  { skill, loaded, pool, sandbox, search }: Hosted,
  call: SkillCall,
  team: Teamwork,
): Promise<SkillResult> {
  const { setup } = call;
  const { writer, localOnly, files, message } = await prepare('execute', skill, call);
  const over = new AbortController();
  const limit = timeLimitOf(call);
  const signal = AbortSignal.any([call.signal, over.signal, limit.signal]);
  const commands: Promise<unknown>[] = [];
  let handedOff = false;

  const run: Shell['run'] = (command, options = {}) => {
    const running = sandbox().then(async (kind) => {
      const setting = {
        ...writer,
        sandbox: kind,
        setup,
        localOnly,
        confined: call.confined,
        approved: files.secrets,
      };
      const start = async (link: CommandLink): Promise<CommandResult> => {
        const { result, changed } = await runCommand(command, options, setting, link);
        files.changedByCommand(changed);
        return result;
      };
      if (!options.background) return start({ ...call.commands, signal });
      const isolated = kind === 'bubblewrap' && !options.network;
      return (
        call.commands?.inBackground?.({ command, isolated, run: start }) ??
        fail('not_permitted', 'No command can run in the background here. Run it without that.')
      );
    });
    commands.push(running);
    return running;
  };
  const teamwork = teamServices(team, () => {
    handedOff = true;
    over.abort();
  });
  const pictures: Picture[] = [];
  const services = serve({
    ...tellingServices(call, pictures),
    ...readingServices(files, sandbox),
    ...searchingServices(async (question, most) => {
      const { findPassages } = await import('./passage-search');
      const parts = { search: await search(), bounds: writer.bounds, reader: files.reader, call, signal };
      return findPassages(parts, question, most);
    }),
    ...writingServices(files, run),
    ...teamwork,
  });
  // What it tells the team may hold what it has read, long before its result does.
  let told: Promise<unknown> | undefined;
  const tellOfReading = (): Promise<unknown> | undefined => {
    const source = files.firstRead ?? (commands.length > 0 ? "a command's output" : undefined);
    return (told ??= source === undefined ? undefined : call.willRead?.(source, false));
  };

  let result: unknown = null;
  try {
    // Once the call is over, the skill may still be winding down, but can do nothing more.
    result = await pool.call(loaded, setup, message, signal, async (method, args) => {
      signal.throwIfAborted();
      const telling = Object.hasOwn(teamwork, method) && tellOfReading();
      if (telling) await telling;
      const answer = await limit.excluding(services(method, args));
      signal.throwIfAborted();
      return answer;
    });
  } catch (error) {
    if (!handedOff) throw error;
  } finally {
    limit.stop();
    over.abort();
    await Promise.allSettled(commands);
  }
  const returned = FileRef.safeParse(result);
  if (returned.success) files.attached.add(returned.data.path);
  const seen = files.viewsWith(result);
  return {
    result,
    files: await files.attachments(),
    ...(seen.length > 0 && { seen }),
    ...(pictures.length > 0 && { pictures }),
  };
}
