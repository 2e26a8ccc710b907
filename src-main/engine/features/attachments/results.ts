import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { attachmentsIn } from '../../../domain/files/results';
import { fail } from '../../../domain/problem';
import { RunState } from '../../../domain/run/run-state';
import type { Output } from '../../../protocol/api';
import type { FileRef } from '../../../protocol/hiacp';
import { MAX } from '../../../protocol/limits';
import type { SkillSetup } from '../../../protocol/team/skill';
import type { Core } from '../../core';
import type { Handlers, Prefixed } from '../../feature';
import type { Copies } from '../changes';
import type { AttachmentFolders } from './folders';

interface Parts extends Pick<Core, 'store' | 'runs' | 'agentSetup'> {
  copies: Copies;
  folders: AttachmentFolders;
}

function stateOf({ runs }: Parts, runId: string): RunState {
  runs.summary(runId);
  return runs.stateOf(runId);
}

/** An agent of an inner team may have a workspace of its own. */
function setupFor({ agentSetup }: Parts, state: RunState, path: string): SkillSetup {
  const maker = [...state.tasks.values()].findLast(({ steps }) =>
    [...steps.values()].some(
      ({ outcome }) => outcome?.kind === 'result' && outcome.files?.some((file) => file.path === path),
    ),
  );
  return agentSetup.skillsFor(state.start, maker && { id: maker.agentId }).setup;
}

/** The path came from a skill, and the file may since have become a link, so the workspace's own guard decides. */
async function locate(setup: SkillSetup, path: string): Promise<FileRef & { real: string }> {
  const { boundsOf } = await import('../../../workspace/bounds');
  const { openWorkspace } = await import('../../../workspace/open');
  const workspace = openWorkspace(await boundsOf(setup));
  return { ...(await workspace.file(path)), real: await workspace.resolve(path, 'read') };
}

async function readNow(setup: SkillSetup, path: string): Promise<Output<'attachment.read'>> {
  const { real, ...file } = await locate(setup, path);
  if (file.size > MAX.attachmentBytes)
    fail('too_large', `${path} is too large to show here.`, { hint: `It is at ${real}.` });
  return { ...file, base64: await readFile(real, 'base64'), kept: false };
}

export const attachmentCommands: Handlers<Prefixed<'attachment'>, Parts> = {
  async 'attachment.list'(parts, { run_id }) {
    const state = stateOf(parts, run_id);
    const found = await Promise.allSettled(
      attachmentsIn(state).map(({ path }) => locate(setupFor(parts, state, path), path)),
    );
    return found.flatMap((file) => (file.status === 'fulfilled' ? [file.value] : []));
  },

  async 'attachment.read'(parts, { run_id, path }) {
    const start = parts.store.journal.startOf(run_id);
    if (parts.folders.of(start.chat_id).includes(dirname(path)))
      return readNow(parts.agentSetup.skillsFor(start).setup, path);
    const state = stateOf(parts, run_id);
    const listed =
      attachmentsIn(state).find((file) => file.path === path) ??
      fail('not_found', `The run has no attachment "${path}".`);
    const setup = setupFor(parts, state, path);
    const kept = await parts.copies.versions
      .ask('read', {
        run_id,
        workspace: setup.workspace,
        path,
        most: MAX.attachmentBytes,
      })
      .catch(() => undefined);
    if (kept !== undefined)
      return { ...listed, size: Buffer.byteLength(kept, 'base64'), base64: kept, kept: true };
    return readNow(setup, path);
  },
};
