import { Preview } from '../protocol/approval';
import { FileRef } from '../protocol/hiacp';
import { ProblemError, problem } from '../protocol/problem';
import type { SkillInfo } from '../protocol/skill';
import { boundsOf } from '../workspace/bounds';
import { openWorkspace } from '../workspace/open';
import { type Writer, changeFile } from '../workspace/write';
import { Allowance } from './allowance';
import type { Shell, Teamwork } from './api';
import { checked, settingsFor } from './definition';
import type { CallMessage } from './host-messages';
import type { HostPool, Loaded } from './host-pool';
import type { SkillCall, SkillResult } from './runner';
import { readingServices, serve, teamServices, writingServices } from './services';
import { runCommand } from './shell';
import { authorOf } from './versioning';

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

/** Undefined if the skill has no preview of its own. */
export async function previewHosted(
  { skill, loaded, pool, sandbox }: Hosted,
  call: SkillCall,
): Promise<Preview | undefined> {
  const workspace = openWorkspace(await boundsOf(call.setup));
  const message = messageFor('preview', skill, call, workspace.root);
  const late = new AbortController();
  const hang = problem('timeout', `The preview of ${skill.name} took more than ${PREVIEW_SECONDS} seconds.`);
  const timer = setTimeout(() => late.abort(new ProblemError(hang)), PREVIEW_SECONDS * 1000);
  const signal = AbortSignal.any([call.signal, late.signal]);
  const value = await pool
    .call(loaded, call.setup.data_folder, message, signal, serve(readingServices(workspace, sandbox)))
    .finally(() => clearTimeout(timer));
  return value === null
    ? undefined
    : checked(Preview, value, `The preview of ${skill.name} is not valid`, 'skill_failed');
}

export async function executeHosted(
  { skill, loaded, pool, sandbox }: Hosted,
  call: SkillCall,
  team: Teamwork,
): Promise<SkillResult> {
  const { setup } = call;
  const bounds = await boundsOf(setup);
  const workspace = openWorkspace(bounds);
  const message = messageFor('execute', skill, call, workspace.root);
  const over = new AbortController();
  const allowance = new Allowance(skill.name, setup.call_seconds);
  const signal = AbortSignal.any([call.signal, over.signal, allowance.signal]);
  const attached = new Set<string>();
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
      });
      for (const path of changed) attached.add(path);
      return result;
    });
    commands.push(running);
    return running;
  };
  const attach = async (path: string): Promise<FileRef> => {
    const file = await workspace.file(path);
    attached.add(file.path);
    return file;
  };
  const writer: Writer = { bounds, author: authorOf(call) };
  const write = async (path: string, text: string): Promise<FileRef> => {
    const real = await workspace.resolve(path, 'write');
    await changeFile(writer, real, () => Buffer.from(text));
    return attach(real);
  };
  const services = serve({
    ...readingServices(workspace, sandbox),
    ...writingServices(run, attach, write),
    ...teamServices(team, () => {
      handedOff = true;
      over.abort();
    }),
  });

  let result: unknown = null;
  try {
    // Once the call is over, the skill may still be winding down, but can do nothing more.
    result = await pool.call(loaded, setup.data_folder, message, signal, async (method, args) => {
      signal.throwIfAborted();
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
  if (returned.success) attached.add(returned.data.path);
  // A file may have grown or gone since it was attached.
  const files = await Promise.all([...attached].map((path) => workspace.file(path).catch(() => [])));
  return { result, files: files.flat() };
}
