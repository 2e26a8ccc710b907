import { ProblemError, problem } from '../../domain/problem';
import { type ApprovedFile, Preview } from '../../protocol/events/approval';
import { FileRef } from '../../protocol/hiacp';
import type { SkillInfo } from '../../protocol/team/skill';
import { boundsOf } from '../../workspace/bounds';
import { lastChangeFor } from '../../workspace/guards/code-changes';
import type { Shell, Teamwork } from '../api';
import { checked, settingsFor } from '../catalog/definition';
import { localOnlyFor } from '../local-only';
import type { SkillCall, SkillResult } from '../runner';
import { runCommand } from '../sandbox/shell';
import { authorOf } from '../versioning';
import { Allowance } from './allowance';
import { CallFiles } from './call-files';
import type { CallMessage } from './host-messages';
import type { HostPool, Loaded } from './host-pool';
import { readingServices, serve, teamServices, writingServices } from './services';

const PREVIEW_SECONDS = 30;

/** A skill that runs in a host: built in, a module or Python. */
interface Hosted {
  skill: SkillInfo;
  loaded: Loaded;
  pool: HostPool;
  sandbox: Shell['sandbox'];
}

function messageFor(
  type: CallMessage['type'],
  skill: SkillInfo,
  call: SkillCall,
  workspace: string,
): CallMessage {
  const settings = settingsFor(skill, call.setup);
  const { agentId: agent_id, task = '' } = call;
  return { type, name: skill.name, arguments: call.arguments, agent_id, task, workspace, settings };
}

/** Outside a sandbox, or with the network, a command can do harm with whatever code an agent has put in its way. */
async function withLastChange(
  { skill, sandbox }: Hosted,
  call: SkillCall,
  preview: Preview,
): Promise<Preview> {
  if (preview.format !== 'command') return preview;
  if (settingsFor(skill, call.setup).network !== true && (await sandbox())) return preview;
  return { ...preview, changed_at: await lastChangeFor(await boundsOf(call.setup), preview.body) };
}

/** The skill's own preview, if it has one, and the files that this is about. */
export async function previewHosted(
  hosted: Hosted,
  call: SkillCall,
): Promise<{ own?: Preview; files: ApprovedFile[] }> {
  const { skill, loaded, pool, sandbox } = hosted;
  const bounds = await boundsOf(call.setup);
  const files = new CallFiles(
    { bounds, author: authorOf(call) },
    skill,
    call,
    'preview',
    await localOnlyFor(bounds, call),
  );
  const message = messageFor('preview', skill, call, bounds.root);
  const late = new AbortController();
  const hang = problem('timeout', `The preview of ${skill.name} took more than ${PREVIEW_SECONDS} seconds.`);
  const timer = setTimeout(() => late.abort(new ProblemError(hang)), PREVIEW_SECONDS * 1000);
  const signal = AbortSignal.any([call.signal, late.signal]);
  const value = await pool
    .call(loaded, call.setup.data_folder, message, signal, serve(readingServices(files, sandbox)))
    .finally(() => clearTimeout(timer));
  if (value === null) return { files: files.proposed };
  const own = checked(Preview, value, `The preview of ${skill.name} is not valid`, 'skill_failed');
  return { own: await withLastChange(hosted, call, own), files: files.proposed };
}

export async function executeHosted(
  { skill, loaded, pool, sandbox }: Hosted,
  call: SkillCall,
  team: Teamwork,
): Promise<SkillResult> {
  const { setup } = call;
  const bounds = await boundsOf(setup);
  const localOnly = await localOnlyFor(bounds, call);
  const files = new CallFiles({ bounds, author: authorOf(call) }, skill, call, 'execute', localOnly);
  const message = messageFor('execute', skill, call, bounds.root);
  const over = new AbortController();
  const allowance = new Allowance(skill.name, setup.call_seconds);
  const signal = AbortSignal.any([call.signal, over.signal, allowance.signal]);
  const commands: Promise<unknown>[] = [];
  let handedOff = false;

  const run: Shell['run'] = (command, options = {}) => {
    const running = sandbox().then(async (kind) => {
      const { result, changed } = await runCommand(command, options, {
        sandbox: kind,
        bounds,
        setup,
        signal,
        author: authorOf(call),
        localOnly,
      });
      files.changedByCommand(changed);
      return result;
    });
    commands.push(running);
    return running;
  };
  const teamwork = teamServices(team, () => {
    handedOff = true;
    over.abort();
  });
  const services = serve({ ...readingServices(files, sandbox), ...writingServices(files, run), ...teamwork });
  // What it tells the team may hold what it has read, long before its result does.
  let told: Promise<unknown> | undefined;
  const tellOfReading = (): Promise<unknown> | undefined => {
    const source = files.firstRead ?? (commands.length > 0 ? "a command's output" : undefined);
    return (told ??= source === undefined ? undefined : call.willRead?.(source, false));
  };

  let result: unknown = null;
  try {
    // Once the call is over, the skill may still be winding down, but can do nothing more.
    result = await pool.call(loaded, setup.data_folder, message, signal, async (method, args) => {
      signal.throwIfAborted();
      const telling = Object.hasOwn(teamwork, method) && tellOfReading();
      if (telling) await telling;
      const answer = await allowance.excluding(services(method, args));
      signal.throwIfAborted();
      return answer;
    });
  } catch (error) {
    if (!handedOff) throw error;
  } finally {
    allowance.stop();
    over.abort();
    await Promise.allSettled(commands);
  }
  const returned = FileRef.safeParse(result);
  if (returned.success) files.attached.add(returned.data.path);
  const seen = files.viewsWith(result);
  return { result, files: await files.attachments(), ...(seen.length > 0 && { seen }) };
}
